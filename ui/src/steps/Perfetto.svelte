<script lang="ts">
  import Rehearse from "../measuring/Rehearse.svelte";
  import CheckCard from "../parts/CheckCard.svelte";
  import FixButton from "../parts/FixButton.svelte";
  import { live, type Online } from "../state/live.svelte";

  let { handset }: { handset: Online } = $props();
  const isWanted = $derived(live.check("perfetto")?.status !== "skip");
</script>

<CheckCard id="perfetto">
  {#if isWanted}
    <FixButton {handset} fix={live.fix("start_perfetto")}>Start Perfetto</FixButton>
  {/if}
</CheckCard>

<Rehearse {handset} app={null} />
