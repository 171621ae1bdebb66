<!-- @component The screen's check, with the fix that keeps it on for a capture. -->
<script lang="ts">
  import { live, type Online } from "../state/live.svelte";
  import CheckCard from "./CheckCard.svelte";
  import FixButton from "./FixButton.svelte";

  let { handset }: { handset: Online } = $props();
</script>

<CheckCard id="screen">
  <FixButton {handset} fix={live.fix("keep_awake")} variant="secondary">Keep awake</FixButton>
</CheckCard>
