<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { api } from "../../api";
  import { Button, Card, Disclosure, Notice, Page, ProblemNotice } from "../../components";
  import WhereToFindDriver from "../../guides/WhereToFindDriver.svelte";
  import { fileName } from "../../lib/words";
  import { explainer } from "../../state/explainer.svelte";
  import Explanation from "./Explanation.svelte";
  import TopicList from "./TopicList.svelte";
  import { findTopics, TROUBLESHOOTING } from "./topics";
  import WhichTool from "./WhichTool.svelte";

  const MOST_SHOWN = 12;
  /** Anything longer is a log, not a question. */
  const LONGEST_SEARCH = 200;
  /** The checks' findings are many, and each step shows its own. Searching finds them. */
  const BROWSED = TROUBLESHOOTING.filter(({ code }) => !code);
  const SECTIONS = new Set(BROWSED.map(({ section }) => section));

  const { explanation, problem } = $derived(explainer.answer);
  const search = $derived(explainer.text.trim());
  const topics = $derived(
    search && search.length <= LONGEST_SEARCH && !explanation?.check ? findTopics(search) : [],
  );

  async function pickFile() {
    const file = await api.pickTextFile();
    if (file) await explainer.explainFile(file);
  }
</script>

<Page
  title="Help"
  lead="Search for a problem, or paste an error message, a log, or the name of a GPU or driver. Nothing leaves this computer."
>
  {#snippet actions()}
    {#if search || explainer.file}<Button variant="quiet" onclick={() => explainer.explainText("")}>
        Clear
      </Button>{/if}
    <Button icon={FolderOpen} onclick={pickFile}>Open a file…</Button>
  {/snippet}

  <textarea
    aria-label="Search, or paste text to explain"
    rows={search.includes("\n") ? 5 : 2}
    spellcheck="false"
    placeholder={explainer.file ? "" : "empty timeline, or Mali-G610 v1.r44p1"}
    value={explainer.text}
    oninput={({ currentTarget }) => explainer.explainText(currentTarget.value)}></textarea>

  <div class="stack" aria-live="polite">
    {#if explainer.file}<p class="muted">From <code>{fileName(explainer.file)}</code></p>{/if}
    <ProblemNotice {problem} />
    {#if explanation}
      <Explanation {explanation} />
      {#if !explanation.found && !explanation.check && !topics.length}
        <Notice
          tone="caution"
          title="This names no GPU, driver, message or topic that NX Ready knows"
        >
          <p>Try fewer words, or look through the topics below.</p>
        </Notice>
      {/if}
    {/if}
    {#if topics.length}
      <Card title="Topics">
        <TopicList topics={topics.slice(0, MOST_SHOWN)} />
        {#if topics.length > MOST_SHOWN}<p class="muted small">
            {topics.length - MOST_SHOWN} more match. Add a word to narrow them.
          </p>{/if}
      </Card>
    {/if}
  </div>

  <Card title="Troubleshooting">
    <div>
      {#each SECTIONS as section (section)}
        <Disclosure title={section}>
          <TopicList topics={BROWSED.filter((it) => it.section === section)} />
        </Disclosure>
      {/each}
      <Disclosure title="Where to find the driver’s version"><WhereToFindDriver /></Disclosure>
    </div>
  </Card>

  <WhichTool />
</Page>
