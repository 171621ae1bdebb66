<!-- @component Lists what preparing or restoring these handsets would write, and asks first. -->
<script lang="ts">
  import { api } from "../../api";
  import type { Chore, HandsetRow } from "../../bindings";
  import { Button, Checkbox, Dialog, Notice } from "../../components";
  import { messages } from "../../lib/messages.svelte";
  import { byline, count } from "../../lib/words";
  import HandsetChanges from "../../parts/HandsetChanges.svelte";

  let { chore, rows, scope }: { chore: Chore; rows: HandsetRow[]; scope: string } = $props();

  let asking = $state(false);
  let everyone = $state(false);

  const undoing = $derived(chore === "Restore");
  const due = $derived(rows.filter((row) => (undoing ? row.open_changes : row.planned).length));
  const others = $derived(due.filter((row) => row.is_someone_elses));
  const listed = $derived(due.filter((row) => everyone || !others.includes(row)));
  const close = () => (asking = false);

  function confirm() {
    const ids = listed.map(({ id }) => id);
    close();
    void api.doOnEach(chore, ids, everyone).then(messages.succeed);
  }
</script>

<Button
  variant={undoing ? "secondary" : "primary"}
  disabled={!due.length}
  onclick={() => ([asking, everyone] = [true, false])}
>
  {chore}
  {scope}…
</Button>

{#if asking}
  <Dialog title="{chore} {count(listed.length, 'handset')}?" onclose={close}>
    <HandsetChanges rows={listed} {undoing} />
    {#if others.length}
      <Notice tone="caution" title="Prepared by someone else, who may still be capturing">
        {#each others as { id, name, opened } (id)}
          <p>{name}{opened && `: ${byline(opened)}`}</p>
        {/each}
        <Checkbox bind:checked={everyone}>{chore} these too</Checkbox>
      </Notice>
    {/if}
    {#if !undoing && rows.length > due.length}
      <p class="muted">Handsets that are blocked, or need no change, are left alone.</p>
    {/if}
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={!listed.length} onclick={confirm}>{chore}</Button>
    {/snippet}
  </Dialog>
{/if}
