<!-- @component The GPU's events by stage, with a picture of the trace's last few frames. -->
<script lang="ts">
  import type { GpuTimeline } from "../bindings";

  let { timeline }: { timeline: GpuTimeline } = $props();

  const percent = (ms: number) => `${(ms / (timeline.picture_ms || 1)) * 100}%`;
</script>

<table>
  <thead>
    <tr>
      <th>Stage</th>
      <th class="number">Events</th>
      <th class="number">Busy</th>
      <th class="picture">The last {timeline.picture_ms.toFixed(0)} ms</th>
    </tr>
  </thead>
  <tbody>
    {#each timeline.stages as stage (stage.name)}
      <tr>
        <th scope="row" class="truncate">{stage.name}</th>
        <td class="number">{stage.events}</td>
        <td class="number">{stage.busy_ms.toFixed(0)} ms</td>
        <td>
          <div class="lane" role="img" aria-label="{stage.spans.length} events">
            {#each stage.spans as [start, length], index (index)}
              <span style:left={percent(start)} style:width={percent(length)}></span>
            {/each}
          </div>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    table-layout: fixed;
  }
  .number {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  .picture {
    width: 55%;
  }
  .lane {
    position: relative;
    height: 1rem;
    overflow: hidden;
    border-radius: 3px;
    background: var(--hover);
  }
  span {
    position: absolute;
    inset-block: 0;
    min-width: 1px;
    border-radius: 2px;
    background: var(--accent-text);
  }
</style>
