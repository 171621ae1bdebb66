<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import { api } from "../api";
  import { Button, Card, CopyButton, Notice, Sentence } from "../components";
  import ReadingACapture from "../guides/ReadingACapture.svelte";
  import { messages } from "../lib/messages.svelte";
  import Rehearse from "../measuring/Rehearse.svelte";
  import Checks from "../parts/Checks.svelte";
  import Relaunch from "../parts/Relaunch.svelte";
  import ReportButton from "../parts/ReportButton.svelte";
  import { live, type Online } from "../state/live.svelte";
  import { navigation } from "../state/navigation.svelte";

  let { handset }: { handset: Online } = $props();

  const { steps, streamline, preferences } = $derived(live.snapshot);
  const sheet = $derived(handset.capture);

  const picks = $derived(
    [
      { label: "Device", value: sheet.device, hint: "Start view › Android (adb)" },
      { label: "App", value: sheet.package, otherwise: "Choose one in step 5" },
      { label: "Activity", value: sheet.activity, hint: "Override activity" },
      { label: "Arguments", value: sheet.arguments },
      {
        label: "Template",
        value: sheet.template,
        hint: "Use advanced mode › Select counters",
        otherwise: "The one that is named after this GPU",
      },
      {
        label: "Timeline counter",
        value: sheet.timeline_counter,
        hint: "Keep it among the selected counters",
      },
      { label: "Your note", value: sheet.note },
    ].filter(({ value, otherwise }) => value || otherwise),
  );

  async function openStreamline() {
    await api.openTool("streamline");
    messages.succeed("Streamline is starting. It stays open if you close NX Ready.");
  }
</script>

{#if handset.obstacle}
  {const { status, finding, step } = $derived(handset.obstacle)}
  <Notice
    tone={status === "fail" ? "bad" : "caution"}
    title={status === "unknown" ? "A capture may not work" : "Not ready to capture yet"}
  >
    <p><Sentence text={finding} /></p>
    {#if step !== "capture"}<div class="row">
        <Button onclick={() => navigation.go(step)}>
          Go to step {steps.findIndex((view) => view.step === step) + 1}
        </Button>
      </div>{/if}
  </Notice>
{:else if handset.verdict && sheet.package}
  <Notice tone="good" title="{handset.name} is ready to capture" />
{/if}

<Relaunch {handset} isMain />

<Card title="What to pick in Streamline">
  {#snippet aside()}
    <ReportButton ids={[handset.id]} />
    {#if streamline.length}
      <Button
        variant={handset.verdict && !handset.obstacle ? "primary" : "secondary"}
        icon={ExternalLink}
        onclick={openStreamline}
      >
        Open Streamline
      </Button>
    {:else}
      <Button onclick={() => navigation.go("streamline")}>Get Streamline (step 1)</Button>
    {/if}
  {/snippet}
  <table aria-label="What to pick">
    <tbody>
      {#each picks as { label, value, hint, otherwise } (label)}
        <tr>
          <th scope="row">{label}</th>
          <td class="value">
            {#if value}<code>{value}</code>{:else}<em class="muted">{otherwise}</em>{/if}
            {#if hint}<span class="muted">{hint}</span>{/if}
          </td>
          <td>
            {#if value}<CopyButton text={value} what={label.toLowerCase()} />{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <p class="muted">
    {#if preferences.goal === "nx"}
      In Capture settings, leave <strong>GPU Timeline layer driver</strong> on Auto.
    {/if}
    Unlock the handset and start the capture. Streamline launches the app: run your workload for about
    30 seconds.
  </p>
</Card>

{#if sheet.package && sheet.timeline_counter}<Rehearse {handset} app={sheet.package} />{/if}
<Checks />
<ReadingACapture goal={preferences.goal} />

<style>
  th,
  td {
    height: 2.4rem;
    padding-block: 0.125rem;
  }
  th {
    white-space: nowrap;
  }
  .value {
    width: 100%;
    padding-right: 0;
  }
  .value span {
    float: right;
    margin-left: var(--space-3);
    font-size: var(--text-xs);
  }
  code {
    white-space: pre-wrap;
  }
</style>
