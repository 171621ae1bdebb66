<script lang="ts">
  import Rehearse from "../measuring/Rehearse.svelte";
  import Checks from "../parts/Checks.svelte";
  import type { Online } from "../state/live.svelte";

  let { handset }: { handset: Online } = $props();
</script>

<Checks />
<Rehearse {handset} app={null} />
