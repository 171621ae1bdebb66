<script lang="ts">
  import { api } from "../../api";
  import { Badge, Sentence } from "../../components";
  import { byline } from "../../lib/words";
  import { CHECKING, DAMAGED, DISCONNECTED, OUTCOME, TASK, VERDICT } from "../../parts/looks";
  import { navigation } from "../../state/navigation.svelte";
  import { openChanges, openedBy, type BenchRow } from "./rows";

  interface Props {
    row: BenchRow;
    isSelected: boolean;
    onselect: (isWanted: boolean) => void;
  }

  let { row, isSelected, onselect }: Props = $props();

  const { handset, backup } = $derived(row);
  const [changes, opened] = $derived([openChanges(row), openedBy(row)]);
  const stuck = $derived(changes.find(({ outcome }) => outcome !== "open"));
  const look = $derived.by(() => {
    if (!handset) return DISCONNECTED;
    if (handset.busy) return TASK[handset.busy.kind];
    return handset.verdict ? VERDICT[handset.verdict] : CHECKING;
  });

  const reason = $derived.by(() => {
    if (!handset) return backup ? undefined : "It is on the team’s roster.";
    const { last_error: error, reason } = handset;
    return error ? `${error.message} ${error.remedy}` : reason?.finding;
  });

  async function open() {
    if (handset) await api.choose({ kind: "handset", value: handset.id });
    await navigation.go(handset?.step ?? "restore");
  }
</script>

<tr>
  <td>
    {#if handset}
      <input
        type="checkbox"
        aria-label="Select {row.name}"
        checked={isSelected}
        onchange={({ currentTarget }) => onselect(currentTarget.checked)}
      />
    {/if}
  </td>
  <th scope="row">
    {#if handset || backup}
      <button onclick={open}>{row.name}</button>
    {:else}
      {row.name}
    {/if}
    <p class="detail">{row.serial}</p>
  </th>
  <td>{handset?.android ?? "–"}</td>
  <td class="gpu">{handset?.gpu ?? "–"}</td>
  <td>{handset?.ddk ?? "–"}</td>
  <td><Badge {look} /></td>
  <td class="changes">
    {#if handset?.is_journal_damaged || backup?.damage}
      <Badge look={DAMAGED} />
    {:else if changes.length}
      <strong title={changes.map(({ title }) => title).join(", ")}>{changes.length} open</strong>
      {#if stuck}<Badge look={OUTCOME[stuck.outcome]} />{/if}
      {#if opened}<p class="detail">{byline(opened)}</p>{/if}
    {:else}
      <span class="muted">{handset?.is_journal_read ? "None" : "–"}</span>
    {/if}
  </td>
</tr>
{#if reason}
  <tr class="reason">
    <td></td>
    <td colspan="6" class={["detail", { error: handset?.last_error }]}>
      <Sentence text={reason} />
    </td>
  </tr>
{/if}

<style>
  th {
    width: 26%;
    overflow-wrap: anywhere;
  }
  button {
    color: var(--accent-text);
  }
  button:hover {
    text-decoration: underline;
  }
  .changes {
    width: 20%;
  }
  .gpu {
    min-width: 5.5rem;
    overflow-wrap: anywhere;
  }
  .reason {
    border: 0;
  }
  .reason td {
    padding-top: 0;
  }
  tr:has(+ .reason) > * {
    padding-bottom: 0.125rem;
  }
  .detail {
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 400;
    overflow-wrap: anywhere;
  }
  .error {
    color: var(--bad);
  }
</style>
