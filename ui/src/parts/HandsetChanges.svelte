<!-- @component Several handsets, each with what preparing or restoring it would write. -->
<script lang="ts">
  import type { HandsetRow } from "../bindings";
  import { Sentence } from "../components";
  import ChangeList from "./ChangeList.svelte";

  let { rows, undoing = false }: { rows: HandsetRow[]; undoing?: boolean } = $props();
</script>

{#each rows as row (row.id)}
  <div class="stack tight">
    <h3>{row.name} <span class="muted small">{row.serial}</span></h3>
    <ChangeList changes={undoing ? row.open_changes : row.planned} {undoing} />
    {#each undoing ? row.open_changes : [] as { reason }, index (index)}
      {#if reason}<p class="muted small"><Sentence text={reason} /></p>{/if}
    {/each}
  </div>
{/each}

<style>
  span {
    font-weight: 400;
  }
</style>
