<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import { api } from "../api";
  import { Button } from "../components";
  import { live } from "../state/live.svelte";
</script>

{#if !live.snapshot.is_demo && !live.snapshot.replay && !live.snapshot.handsets.length}
  <Button icon={FlaskConical} onclick={() => api.setDemo(true)}>Try the demo devices</Button>
{/if}
