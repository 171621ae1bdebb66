<script lang="ts">
  import * as api from "../../api";
  import { Badge, Sentence } from "../../components";
  import { byline } from "../../lib/words";
  import { CHECKING, DAMAGED, DISCONNECTED, TASK, VERDICT } from "../../parts/looks";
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
  const look = $derived.by(() => {
    if (!handset) return DISCONNECTED;
    if (handset.busy) return TASK[handset.busy.kind];
    return handset.verdict ? VERDICT[handset.verdict] : CHECKING;
  });

  /** Opens the wizard at the step that has the first thing to say. */
  async function open() {
    if (!handset) return navigation.go("restore");
    const { id, reason_step } = handset;
    await api.choose({ kind: "handset", value: id });
    await navigation.go(reason_step ?? "capture");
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
      <button title="Open in the guided setup" onclick={open}>{row.name}</button>
    {:else}
      {row.name}
    {/if}
    <p class="detail">{row.serial}</p>
  </th>
  <td>{handset?.android ?? "–"}</td>
  <td class="gpu">{handset?.gpu ?? "–"}</td>
  <td>{handset?.ddk ?? "–"}</td>
  <td class="verdict">
    <Badge {look} />
    {#if handset?.last_error}
      <p class="detail error" title={handset.last_error.remedy}>
        <Sentence text={handset.last_error.message} />
      </p>
    {:else if handset?.reason}
      <p class="detail"><Sentence text={handset.reason.finding} /></p>
    {:else if !handset && !backup}
      <p class="detail">It is on the team’s roster.</p>
    {/if}
  </td>
  <td>
    {#if handset?.is_journal_damaged || backup?.damage}
      <Badge look={DAMAGED} />
    {:else if changes.length}
      <strong title={changes.map(({ title }) => title).join(", ")}>{changes.length} open</strong>
      {#if opened}<p class="detail">{byline(opened)}</p>{/if}
    {:else}
      <span class="muted">{handset?.is_online ? "None" : "–"}</span>
    {/if}
  </td>
</tr>

<style>
  th {
    width: 22%;
    overflow-wrap: anywhere;
  }
  button {
    color: var(--accent-text);
  }
  button:hover {
    text-decoration: underline;
  }
  .gpu {
    min-width: 5.5rem;
    overflow-wrap: anywhere;
  }
  .verdict {
    width: 32%;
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
