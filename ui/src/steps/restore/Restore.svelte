<script lang="ts">
  import WithHandset from "../../parts/WithHandset.svelte";
  import { live } from "../../state/live.svelte";
  import AbsentHandset from "./AbsentHandset.svelte";
  import Journal from "./Journal.svelte";

  const absent = $derived(live.snapshot.absent.filter(({ backup }) => backup));
</script>

{#if live.handset || !absent.length}
  <WithHandset>
    {#snippet children(handset)}<Journal {handset} />{/snippet}
  </WithHandset>
{/if}

{#each absent as { name, backup } (backup?.id)}
  {#if backup}<AbsentHandset {name} {backup} />{/if}
{/each}
