<!-- @component Several handsets, each with what preparing or restoring it would write. -->
<script lang="ts">
  import type { HandsetRow } from "../bindings";
  import { Badge } from "../components";
  import ChangeList from "./ChangeList.svelte";
  import { OUTCOME } from "./looks";

  let { rows, undoing = false }: { rows: HandsetRow[]; undoing?: boolean } = $props();
</script>

{#each rows as row (row.id)}
  {const restorable = $derived(row.open_changes.filter(({ outcome }) => outcome === "open"))}
  <div class="stack tight">
    <h3>{row.name} <span class="muted small">{row.serial}</span></h3>
    <ChangeList changes={undoing ? restorable : row.planned} {undoing} />
    {#each undoing ? row.open_changes : [] as { name, outcome }, index (index)}
      {#if outcome !== "open"}
        <p class="row small">
          <code>{name}</code>
          <Badge look={OUTCOME[outcome]} />
          <span class="muted">Stays open until you settle it in step 8.</span>
        </p>
      {/if}
    {/each}
  </div>
{/each}

<style>
  span {
    font-weight: 400;
  }
</style>
