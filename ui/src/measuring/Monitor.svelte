<script lang="ts">
  import Activity from "@lucide/svelte/icons/activity";
  import Download from "@lucide/svelte/icons/download";
  import Play from "@lucide/svelte/icons/play";
  import Square from "@lucide/svelte/icons/square";
  import { Button, Card, EmptyState, Page, ProblemNotice, Segmented, Spinner } from "../components";
  import { messages } from "../lib/messages.svelte";
  import { live } from "../state/live.svelte";
  import { navigation } from "../state/navigation.svelte";
  import { api } from "../api";
  import CompareRuns from "./CompareRuns.svelte";
  import CompareSetups from "./CompareSetups.svelte";
  import LiveRun from "./LiveRun.svelte";
  import { exportRun, monitor } from "./monitor.svelte";
  import WhyNumbersDiffer from "./WhyNumbersDiffer.svelte";

  const VIEWS = [
    { value: "live", label: "Live" },
    { value: "compare", label: "Compare runs" },
  ] as const;

  const chosen = $derived(live.handset);
  const id = $derived(chosen?.id);
  const app = $derived(chosen?.capture.package);
  const isRunning = $derived(monitor.task.running);

  function start() {
    if (id && app) void monitor.start(id, `${app} on ${chosen?.name}`);
  }

  /** A run keeps to its own handset and app, whatever is chosen meanwhile. */
  async function launch() {
    const { running, finding, remedy } = await (isRunning || !id
      ? api.launchMonitored()
      : api.launchApp(id));
    if (!running) messages.fail({ message: finding, remedy });
  }
</script>

<Page
  title="Monitor"
  lead="See what reaches the display, and when the app has warmed up. Monitoring changes no setting."
  wide
>
  {#snippet actions()}
    <Segmented label="View" options={VIEWS} bind:value={monitor.view} />
  {/snippet}

  <CompareSetups />
  {#if monitor.view === "compare"}
    <CompareRuns />
  {:else}
    {const run = $derived(monitor.run)}
    <div class="row">
      <Button
        variant="primary"
        icon={isRunning ? Square : Play}
        disabled={!isRunning && (!(id && app) || monitor.pairing.running)}
        onclick={isRunning ? api.stopMonitor : start}
      >
        {isRunning ? "Stop" : run ? "Start a new run" : "Start monitoring"}
      </Button>
      {#if isRunning || (id && app)}
        <Button onclick={launch}>Launch the app</Button>
      {/if}
      {#if run?.samples.length}
        <Button icon={Download} onclick={() => exportRun(run)}>Export CSV…</Button>
      {/if}
    </div>
    <ProblemNotice problem={monitor.task.problem ?? monitor.interruption} />
    {#if monitor.summary && monitor.samples.length}
      <LiveRun
        samples={monitor.samples}
        summary={monitor.summary}
        subject={monitor.subject}
        {isRunning}
      />
    {:else}
      <Card>
        {#if isRunning}
          <EmptyState icon={Spinner} title="Measuring the first second" />
        {:else if id && app}
          <EmptyState icon={Activity} title="Ready to monitor {app}">
            To see its warm-up, start monitoring and then launch it.
          </EmptyState>
        {:else}
          <EmptyState
            icon={Activity}
            title={id ? "No app is chosen" : (live.obstacle?.finding ?? "Waiting for a device")}
          >
            Saved runs can be compared without one.
            {#snippet actions()}
              <Button onclick={() => navigation.go(id ? "workload" : "connect")}>
                {id ? "Choose an app" : "Connect a device"}
              </Button>
            {/snippet}
          </EmptyState>
        {/if}
      </Card>
    {/if}
  {/if}
  <WhyNumbersDiffer />
</Page>
