<script lang="ts">
  import FileSearch from "@lucide/svelte/icons/file-search";
  import FileText from "@lucide/svelte/icons/file-text";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { api } from "../api";
  import { Button, Card, EmptyState, Notice } from "../components";
  import { messages } from "../lib/messages.svelte";
  import { fileName, moment } from "../lib/words";
  import DigestView from "../parts/DigestView.svelte";
  import Findings from "../parts/Findings.svelte";
  import GoToStep from "../parts/GoToStep.svelte";
  import { live } from "../state/live.svelte";

  const { path, findings, return_to, offered } = $derived(live.snapshot.verify);

  async function pick(isZip: boolean) {
    const picked = await api.pickCapture(isZip);
    if (picked) await api.checkCapture(picked);
  }

  async function saveReport() {
    const file = await api.saveCaptureReport();
    if (file) messages.succeed(`Saved ${file}`);
  }
</script>

{#snippet choose()}
  <Button
    variant={path || offered ? "secondary" : "primary"}
    icon={FolderOpen}
    onclick={() => pick(false)}
  >
    {path ? "Choose another…" : "Choose a capture…"}
  </Button>
  <Button variant="quiet" onclick={() => pick(true)}>Choose a zip…</Button>
  {#if live.snapshot.is_demo}
    <Button variant="quiet" onclick={() => api.checkSampleCapture("good.apc")}>
      A good sample
    </Button>
    <Button variant="quiet" onclick={() => api.checkSampleCapture("empty.apc")}>
      An empty sample
    </Button>
  {/if}
{/snippet}

{#if offered}
  {const newest = $derived(offered.path)}
  <Notice
    title="{offered.is_new ? 'There is a new capture' : 'The newest capture is'} {fileName(newest)}"
  >
    <div class="row">
      <p class="grow">Saved {moment(offered.modified)}, in the folder that you last used.</p>
      <Button variant="primary" onclick={() => api.checkCapture(newest)}>Check it</Button>
    </div>
  </Notice>
{/if}

{#if path}
  <Card title={fileName(path)}>
    {#snippet aside()}
      {#if findings.shown.length}<Button variant="quiet" icon={FileText} onclick={saveReport}>
          Save a report…
        </Button>{/if}
    {/snippet}
    <Findings
      view={findings}
      details="The other checks"
      isFinished
      reading={{ doing: "Reading the capture", cancel: () => api.checkCapture(null) }}
    >
      {#if return_to}<GoToStep step={return_to} isMain={!offered} />{/if}
      {#if findings.shown.length}<DigestView digest={findings.digest} />{/if}
    </Findings>
  </Card>
  <div class="row">{@render choose()}</div>
{:else}
  <EmptyState icon={FileSearch} title="Drop a capture here" actions={choose}>
    Streamline saves each one as a folder whose name ends in .apc. NX Ready only reads it.
  </EmptyState>
{/if}
