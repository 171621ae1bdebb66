<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { api } from "../api";
  import { Button, Card, Notice, Page, ProblemNotice, Sentence, Stats } from "../components";
  import WhereToFindDriver from "../guides/WhereToFindDriver.svelte";
  import { fileName } from "../lib/words";
  import CapabilityTable from "../parts/CapabilityTable.svelte";
  import { STATUS } from "../parts/looks";
  import { explainer } from "../state/explainer.svelte";

  const { explanation, problem } = $derived(explainer.answer);

  async function pickFile() {
    const file = await api.pickTextFile();
    if (file) await explainer.explainFile(file);
  }
</script>

<Page
  title="Explain"
  lead="Paste or drop anything that names a GPU or a driver, or an error message that puzzles you. No handset is needed, and nothing leaves this computer."
>
  {#snippet actions()}<Button icon={FolderOpen} onclick={pickFile}>Open a file…</Button>{/snippet}

  <textarea
    aria-label="Text to explain"
    rows="5"
    spellcheck="false"
    placeholder={explainer.file ? "" : "Mali-G610 r0p0\nOpenCL 3.0 v1.r44p1-01eac0"}
    value={explainer.text}
    oninput={({ currentTarget }) => explainer.explainText(currentTarget.value)}></textarea>

  <div class="stack" aria-live="polite">
    {#if explainer.file}<p class="muted">From <code>{fileName(explainer.file)}</code></p>{/if}
    <ProblemNotice {problem} />
    {#if explanation?.check}
      {const { status, finding, remedy } = $derived(explanation.check)}
      <Notice tone={STATUS[status].tone} title={finding}>
        {#if remedy}<p><Sentence text={remedy} /></p>{/if}
      </Notice>
    {:else if explanation?.assessments.length}
      {#each [explanation, ...explanation.others] as answer, index (index)}
        <Card>
          <Stats
            stats={answer.is_minimum
              ? [{ label: "Driver quoted as a minimum", value: answer.ddk }]
              : [
                  { label: "GPU", value: answer.gpu },
                  { label: "Driver (DDK)", value: answer.ddk },
                ]}
          />
          <CapabilityTable assessments={answer.assessments} />
        </Card>
      {/each}
    {:else if explanation && !explanation.found}
      <Notice tone="caution" title="This names no GPU, driver or message that NX Ready knows" />
    {/if}
    {#if explanation?.notes.length}
      <Card title="Worth knowing">
        <ul>
          {#each explanation.notes as note, index (index)}<li><Sentence text={note} /></li>{/each}
        </ul>
      </Card>
    {/if}
  </div>

  {#if !explanation?.ddk}
    <Card title="Where to find the driver’s version"><WhereToFindDriver /></Card>
  {/if}
</Page>

<style>
  textarea {
    font: var(--text-sm) / 1.5 var(--font-mono);
  }
</style>
