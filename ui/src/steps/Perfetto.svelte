<script lang="ts">
  import * as api from "../api";
  import { Button } from "../components";
  import Rehearse from "../measuring/Rehearse.svelte";
  import CheckCard from "../parts/CheckCard.svelte";
  import FixButton from "../parts/FixButton.svelte";
  import { live, type Online } from "../state/live.svelte";

  let { handset }: { handset: Online } = $props();
  const status = $derived(live.check("perfetto")?.status);
</script>

<CheckCard id="perfetto">
  {#if status === "fail"}
    <div class="row">
      <Button onclick={() => api.choose({ kind: "goal", value: "counters" })}>
        Make hardware counters the goal
      </Button>
    </div>
  {/if}
  {#if status !== "skip"}
    <FixButton
      {handset}
      fix={live.fix("start_perfetto")}
      variant={status === "fail" ? "secondary" : "primary"}
    >
      {status === "fail" ? "Try again" : "Start Perfetto"}
    </FixButton>
  {/if}
</CheckCard>

<Rehearse {handset} app={null} />
