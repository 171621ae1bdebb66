<!-- @component Offers a rehearsal, folded away: of the chosen app, or with none of the service alone. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { untrack } from "svelte";
  import { Button, Card, Disclosure, ProblemNotice, Segmented, Waiting } from "../components";
  import { api } from "../api";
  import type { Online } from "../state/live.svelte";
  import RehearsalResult from "./RehearsalResult.svelte";
  import { rehearsal } from "./rehearsal.svelte";

  let { handset, app }: { handset: Online; app: string | null } = $props();

  const LENGTHS = [3, 10, 30].map((value) => ({ value, label: `${value} s` }));
  let seconds = $state(3);

  const subject = $derived({ id: handset.id, app });
  const isOurs = $derived(rehearsal.isOf(subject));
  const isRunning = $derived(isOurs && rehearsal.task.running);
  const report = $derived(app ? handset.workload.rehearsal : handset.rehearsal);
  const start = () => void rehearsal.start(subject, seconds);
</script>

<Card data-rehearse>
  <Disclosure
    title={app ? "Rehearse the capture first" : "Prove that Perfetto works"}
    open={untrack(() => isOurs || !!report)}
  >
    <p>
      {#if app}
        This restarts <code>{app}</code>, records a short trace and looks for the GPU’s work in it.
      {:else}
        This asks the service what it offers and records a short trace. It needs no app, so it suits
        boards and native programs.
      {/if}
    </p>
    <p class="muted small">
      For the test, it starts Perfetto if that is off (<code>persist.traced.enable</code>){#if app},
        and switches on the driver’s events (<code>
          debug.graphics.gpu.profiler.perfetto
        </code>){/if}. All is restored afterwards, also if you cancel.
    </p>
    <div class="row">
      <!-- One button for both, so that the keyboard's focus stays where it is. -->
      <Button
        icon={isRunning ? undefined : Play}
        disabled={!isRunning && (!!handset.busy || rehearsal.task.running)}
        onclick={isRunning ? api.cancelRehearsal : start}
      >
        {isRunning ? "Cancel" : "Rehearse"}
      </Button>
      {#if isRunning}
        <Waiting>{rehearsal.doing}…</Waiting>
      {:else if app}
        <Segmented label="Length of the trace" options={LENGTHS} bind:value={seconds} />
      {/if}
    </div>
    {#if isOurs}
      <ProblemNotice problem={rehearsal.task.problem} />
    {/if}
    {#if report && !isRunning}<RehearsalResult {report} />{/if}
  </Disclosure>
</Card>
