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
  lead="See what reaches the display, and when the app has warmed up. No setting is changed."
  wide
>
  {#snippet actions()}
    <Segmented label="View" options={VIEWS} bind:value={monitor.view} />
  {/snippet}

  <div class="beside">
    <div class="stack">
      {#if monitor.view === "compare"}
        <CompareRuns />
      {:else}
        {const run = $derived(monitor.run)}
        <div class="row">
          <Button
            variant="primary"
            icon={isRunning ? Square : Play}
            disabled={!isRunning && !(id && app)}
            onclick={isRunning ? api.stopMonitor : start}
          >
            {isRunning ? "Stop" : run ? "Start a new run" : "Start monitoring"}
          </Button>
          {#if isRunning || (id && app)}
            <Button onclick={launch}>Launch the app afresh</Button>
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
                title={id
                  ? "No app is chosen"
                  : (live.obstacle?.finding ?? "Waiting for a handset")}
              >
                Saved runs can be compared without one.
                {#snippet actions()}
                  <Button onclick={() => navigation.go(id ? "workload" : "connect")}>
                    {id ? "Choose an app" : "Connect a handset"}
                  </Button>
                {/snippet}
              </EmptyState>
            {/if}
          </Card>
        {/if}
      {/if}
    </div>
    <WhyNumbersDiffer />
  </div>
</Page>

<style>
  .beside {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: var(--space-3);
  }
  @media (min-width: 1080px) {
    .beside {
      grid-template-columns: minmax(0, 1fr) 15rem;
    }
  }
</style>
