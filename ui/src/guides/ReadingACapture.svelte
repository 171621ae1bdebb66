<script lang="ts">
  import type { Goal } from "../bindings";
  import { Card, Disclosure, Link } from "../components";
  import { LINKS } from "../lib/links";

  let { goal }: { goal: Goal } = $props();

  interface Sign {
    good: string;
    empty: string;
    causes: string;
  }

  const NX_USAGE: Sign = {
    good: "Neural Accelerator Usage rises above zero while your workload runs.",
    empty: "Neural Accelerator Usage stays at zero",
    causes:
      "Nothing ran on the accelerator. Reach the ML workload during the capture, and make sure that the app isn’t running it on shader cores or through an emulation layer.",
  };
  const GRAPHS: Sign = {
    good: "Dispatch Graph Workloads lists the graphs that your app ran.",
    empty: "Dispatch Graph Workloads is empty",
    causes:
      "No graph ran, the GPU Timeline layer was off, or the statistics mode wasn’t 2 when the app started. In Streamline 9.9, optical flow pipelines give events but no NX statistics.",
  };
  const TIMELINE: Sign = {
    good: "The Mali Timeline shows blocks of GPU work.",
    empty: "The Mali Timeline is empty",
    causes:
      "Perfetto wasn’t running, the driver is too old, or the timeline counter wasn’t selected. Streamline offers that counter without checking the driver, so trust step 4.",
  };
  const OPENCL: Sign = {
    good: "Your kernels appear as events on the Mali Timeline.",
    empty: "The timeline has no OpenCL events",
    causes:
      "No kernel ran during the capture, or the old “OpenCL mode” was chosen in place of the timeline counter.",
  };
  const COUNTERS: Sign = {
    good: "The Mali charts, such as GPU cycles, move while the app draws.",
    empty: "The Mali charts are missing or flat",
    causes:
      "No Mali counters were selected, or the screen was off. The warning “GPU frequency counters not available” is harmless.",
  };
  const SIGNS: Record<Goal, Sign[]> = {
    nx: [NX_USAGE, TIMELINE, GRAPHS],
    timeline: [TIMELINE],
    opencl: [OPENCL, TIMELINE],
    counters: [COUNTERS],
  };
</script>

<Card title="What a good capture looks like">
  <ul>
    {#each SIGNS[goal] as sign (sign)}<li>{sign.good}</li>{/each}
  </ul>
  {#if goal === "nx"}
    <p class="muted small">
      Arm explains <Link href={LINKS.nxAnalysis}>how to analyse the capture</Link>.
    </p>
  {/if}
</Card>

<Card title="What an empty one means">
  <div class="stack tight">
    {#each SIGNS[goal] as sign (sign)}
      <Disclosure title={sign.empty}><p>{sign.causes}</p></Disclosure>
    {/each}
  </div>
</Card>
