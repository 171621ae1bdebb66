<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import type { SvelteSet } from "svelte/reactivity";
  import BenchTableRow from "./BenchTableRow.svelte";
  import { COLUMNS, sorted, type BenchRow, type Order } from "./rows";

  let { rows, selected }: { rows: BenchRow[]; selected: SvelteSet<string> } = $props();

  let order: Order = $state({ column: "Handset", descending: false });
  const direction = $derived(order.descending ? "descending" : "ascending");
  const Arrow = $derived(order.descending ? ArrowDown : ArrowUp);

  const ids = $derived(rows.flatMap(({ handset }) => handset?.id ?? []));
  const ticked = $derived(ids.filter((id) => selected.has(id)).length);

  function select(these: string[], isWanted: boolean) {
    for (const id of these) selected[isWanted ? "add" : "delete"](id);
  }

  function sortBy(column: Order["column"]) {
    order = { column, descending: column === order.column && !order.descending };
  }
</script>

<table aria-label="Handsets">
  <thead>
    <tr>
      <td>
        <input
          type="checkbox"
          aria-label="Select all"
          checked={ticked > 0 && ticked === ids.length}
          indeterminate={ticked > 0 && ticked < ids.length}
          onchange={({ currentTarget }) => select(ids, currentTarget.checked)}
        />
      </td>
      {#each Object.keys(COLUMNS) as Order["column"][] as column (column)}
        <th scope="col" aria-sort={column === order.column ? direction : undefined}>
          <button onclick={() => sortBy(column)}>
            {column}{#if column === order.column}<Arrow size={12} />{/if}
          </button>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each sorted(rows, order) as row (row.key)}
      <BenchTableRow
        {row}
        isSelected={selected.has(row.serial)}
        onselect={(isWanted) => select([row.serial], isWanted)}
      />
    {/each}
  </tbody>
</table>

<style>
  table :global(:is(th, td):not(:first-child)) {
    padding-inline: var(--space-2) var(--space-1);
  }
  table :global(td:first-child) {
    width: 1rem;
    padding-right: var(--space-1);
  }
  table :global(input) {
    vertical-align: middle;
  }
  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    width: max-content;
    min-height: 1.5rem;
  }
  [aria-sort],
  button:hover {
    color: var(--text);
  }
</style>
