<!-- @component Two runs laid over each other. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { RUNS_KEPT, type RunAverages } from "../bindings";
  import { Button, Card, Notice, ProblemNotice, Select } from "../components";
  import { Task } from "../lib/task.svelte";
  import { toTrouble } from "../lib/trouble";
  import { fileName, moment } from "../lib/words";
  import Chart from "./Chart.svelte";
  import { api } from "../api";
  import { exportRun, monitor, type Slot } from "./monitor.svelte";
  import { amount, clockTime, valuesOf, type Line, type Measure } from "./series";

  const SLOTS: Slot[] = ["A", "B"];
  const CHARTS: { title: string; measure: Measure; unit: string; digits: number }[] = [
    { title: "Frames per second", measure: "fps", unit: "FPS", digits: 1 },
    { title: "Median frame time", measure: "frame_ms", unit: "ms", digits: 1 },
    { title: "GPU clock", measure: "gpu_mhz", unit: "MHz", digits: 0 },
  ];

  const opening = new Task({ inline: true });
  const { A, B } = $derived(monitor.compared);
  const comparison = $derived(A && B && api.compareRuns(A.run, B.run));

  let kept = $state.raw<{ value: string; label: string }[]>([]);
  $effect(() => {
    void [monitor.run, monitor.pairing.running];
    void api.keptRuns().then((runs) => {
      kept = runs.map((run) => ({
        value: run.started,
        label: [
          moment(run.started),
          run.setup ?? run.package,
          run.handset,
          clockTime(run.seconds),
        ].join(" · "),
      }));
    });
  });

  async function openKept(slot: Slot, started: string) {
    monitor.compare(slot, { name: moment(started), started, run: await api.openKeptRun(started) });
  }

  async function open(slot: Slot) {
    const opened = await api.openRun();
    if (opened) monitor.compare(slot, { isFile: true, name: fileName(opened[0]), run: opened[1] });
  }

  function lines(measure: Measure): Line[] {
    return SLOTS.flatMap((slot): Line[] => {
      const samples = monitor.compared[slot]?.run.samples;
      const colour = slot === "A" ? "--accent-text" : "--caution";
      return samples
        ? [{ label: slot, values: valuesOf(samples, measure), colour, isDashed: slot === "B" }]
        : [];
    });
  }
</script>

{#snippet averages(slot: Slot, { fps, frame_ms, gpu_mhz }: RunAverages)}
  <tr>
    <th scope="row">{slot}</th>
    {#each [amount(fps, "FPS", 1), amount(frame_ms, "ms", 1), amount(gpu_mhz, "MHz")] as text, index (index)}
      <td>{text ?? "Not measured"}</td>
    {/each}
  </tr>
{/snippet}

<div class="columns">
  {#each SLOTS as slot (slot)}
    {const chosen = $derived(monitor.compared[slot])}
    <Card title={chosen ? `${slot}: ${chosen.name}` : `Run ${slot}`} data-run={slot}>
      <p class="muted small">
        {#if chosen}
          {const { package: app, setup, build, mode, handset, samples } = $derived(chosen.run)}
          {[
            setup !== chosen.name && setup !== app && setup,
            app,
            build,
            mode && `mode ${mode}`,
            handset,
            clockTime(samples.length),
          ]
            .filter(Boolean)
            .join(" · ")}
        {:else}
          {slot === "A" ? "Such as OpenGL ES, or before a change." : "Such as Vulkan, or after it."}
        {/if}
      </p>
      {#if kept.length}
        <Select
          label="Recent"
          placeholder="One of the last {RUNS_KEPT} runs"
          value={chosen?.started ?? null}
          options={kept}
          onchange={(started) => opening.run(() => openKept(slot, started))}
        />
      {/if}
      <div class="row">
        <Button icon={FolderOpen} onclick={() => opening.run(() => open(slot))}>Open CSV…</Button>
        {#if chosen && !chosen.isFile}<Button
            variant="quiet"
            icon={Download}
            onclick={() => exportRun(chosen.run)}
          >
            Export CSV…
          </Button>{/if}
      </div>
    </Card>
  {/each}
</div>
<ProblemNotice problem={opening.problem} />

{#if A ?? B}
  <Card>
    {#await comparison then result}
      {#if result}
        <Notice title={result.finding} />
        {#each result.cautions as caution (caution)}<Notice tone="caution" title={caution} />{/each}
        <table>
          <thead>
            <tr>
              <th>After the warm-up</th><th>Mean rate</th><th>Frame time</th><th>GPU clock</th>
            </tr>
          </thead>
          <tbody>
            {@render averages("A", result.first)}
            {@render averages("B", result.second)}
          </tbody>
        </table>
      {/if}
    {:catch error}
      <ProblemNotice problem={toTrouble(error)} />
    {/await}
    {#each CHARTS as { title, measure, unit, digits } (measure)}
      <Chart
        {title}
        group="compare"
        lines={lines(measure)}
        format={(value) => `${value.toFixed(digits)} ${unit}`}
      />
    {/each}
  </Card>
{/if}
