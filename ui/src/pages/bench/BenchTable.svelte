<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import BenchTableRow from "./BenchTableRow.svelte";
  import { COLUMNS, type BenchRow, type Order } from "./rows";
  import { view } from "./view.svelte";

  let { rows }: { rows: BenchRow[] } = $props();

  const { order, ticked: selected } = $derived(view);
  const direction = $derived(order.descending ? "descending" : "ascending");
  const Arrow = $derived(order.descending ? ArrowDown : ArrowUp);

  const ids = $derived(rows.map(({ id }) => id));
  const ticked = $derived(ids.filter((id) => selected.has(id)).length);

  function select(these: string[], isWanted: boolean) {
    for (const id of these) selected[isWanted ? "add" : "delete"](id);
  }

  function sortBy(column: Order["column"]) {
    view.order = { column, descending: column === order.column && !order.descending };
  }
</script>

<table aria-label="Devices">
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
    {#each rows as row (row.id)}
      <BenchTableRow
        {row}
        isSelected={selected.has(row.id)}
        onselect={(isWanted) => select([row.id], isWanted)}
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
