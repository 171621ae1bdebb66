<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import * as api from "../api";
  import { Button } from "../components";
  import { live } from "../state/live.svelte";
</script>

{#if !live.isDemo && !live.snapshot.replay && !live.snapshot.handsets.length}
  <Button icon={FlaskConical} onclick={() => api.setDemo(true)}>Try the demo handsets</Button>
{/if}
