<script lang="ts">
  import * as api from "../../api";
  import type { HandsetRow } from "../../bindings";
  import { Button, Dialog } from "../../components";
  import { count } from "../../lib/words";
  import HandsetChanges from "../../parts/HandsetChanges.svelte";
  import { actOnEach } from "./actOnEach";
  import SomeoneElses from "./SomeoneElses.svelte";

  let { rows, scope }: { rows: HandsetRow[]; scope: string } = $props();

  let asking = $state(false);
  let everyone = $state(false);

  const changed = $derived(rows.filter((row) => row.open_changes.length));
  const targets = $derived(changed.filter((row) => everyone || !row.is_someone_elses));
  const close = () => (asking = false);

  function restore() {
    const spareOthers = !everyone;
    close();
    void actOnEach("Restored", targets, async (id) => {
      await api.restoreSettings(id, { spareOthers });
      return api.areRestored([id]);
    });
  }
</script>

<Button disabled={!changed.length} onclick={() => ([asking, everyone] = [true, false])}>
  Restore {scope}…
</Button>

{#if asking}
  <Dialog title="Restore {count(targets.length, 'handset')}?" onclose={close}>
    <HandsetChanges rows={targets} undoing />
    <SomeoneElses rows={changed} verb="Restore" bind:included={everyone} />
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={!targets.length} onclick={restore}>Restore</Button>
    {/snippet}
  </Dialog>
{/if}
