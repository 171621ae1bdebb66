<script lang="ts">
  import { api } from "../../api";
  import { Card, ConfirmButton, Notice, ProblemNotice, Sentence } from "../../components";
  import { install } from "../../state/install.svelte";
  import type { Online } from "../../state/live.svelte";

  let { handset }: { handset: Online } = $props();

  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

  async function replace(obstacle: string, apk: string) {
    await api.uninstallApp(handset.id, obstacle);
    void install.run(handset.id, apk);
  }
</script>

{#if handset.busy?.kind === "installing"}
  {const { sent, total } = $derived(handset.busy.progress ?? { sent: 0, total: 1 })}
  <Card title="Installing">
    <progress aria-label="Sent to the handset" value={sent} max={total}></progress>
    <p class="muted small">
      {#if sent < total}
        Sent {megabytes(sent)} of {megabytes(total)} MB.
      {:else}
        Android is installing it. Look at the handset: it may ask you to agree.
      {/if}
    </p>
  </Card>
{:else if install.last?.id === handset.id && install.last.app === handset.capture.package}
  {const { apk, report } = $derived(install.last)}
  <Notice tone={report.installed ? "good" : "bad"} title={report.finding}>
    {#if report.remedy}<p><Sentence text={report.remedy} /></p>{/if}
    {#if report.obstacle}
      {const obstacle = $derived(report.obstacle)}
      <div class="row">
        <ConfirmButton
          label="Uninstall and try again"
          question="Uninstall {obstacle}?"
          onconfirm={() => replace(obstacle, apk)}
        >
          <p>This deletes the app and all its data on {handset.name}. It can’t be undone.</p>
        </ConfirmButton>
      </div>
    {/if}
  </Notice>
  {#each report.notes as note, index (index)}<Notice tone="caution" title={note} />{/each}
{:else}
  <ProblemNotice problem={install.task.problem} />
{/if}
