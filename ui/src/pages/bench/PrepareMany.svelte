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

  const preparable = $derived(rows.filter((row) => row.planned.length));
  const targets = $derived(preparable.filter((row) => everyone || !row.is_someone_elses));
  const close = () => (asking = false);

  function prepare() {
    close();
    void actOnEach("Prepared", targets, (id) =>
      api.applyFix(id, { kind: "prepare" }).then(() => true),
    );
  }
</script>

<Button
  variant="primary"
  disabled={!preparable.length}
  onclick={() => ([asking, everyone] = [true, false])}
>
  Prepare {scope}…
</Button>

{#if asking}
  <Dialog title="Prepare {count(targets.length, 'handset')}?" onclose={close}>
    <HandsetChanges rows={targets} />
    <SomeoneElses rows={preparable} verb="Prepare" bind:included={everyone} />
    {#if rows.length > preparable.length}
      <p class="muted">Handsets that are blocked, or need no change, are left alone.</p>
    {/if}
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={!targets.length} onclick={prepare}>Prepare</Button>
    {/snippet}
  </Dialog>
{/if}
