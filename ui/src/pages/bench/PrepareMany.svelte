<script lang="ts">
  import * as api from "../../api";
  import type { HandsetRow } from "../../bindings";
  import { Button, Dialog } from "../../components";
  import { count } from "../../lib/words";
  import HandsetChanges from "../../parts/HandsetChanges.svelte";
  import { actOnEach } from "./actOnEach";

  let { rows, scope }: { rows: HandsetRow[]; scope: string } = $props();

  let asking = $state(false);
  const preparable = $derived(rows.filter((row) => row.planned.length));
  const close = () => (asking = false);

  function prepare() {
    close();
    void actOnEach("Prepared", preparable, (id) =>
      api.applyFix(id, { kind: "prepare" }).then(() => true),
    );
  }
</script>

<Button variant="primary" disabled={!preparable.length} onclick={() => (asking = true)}>
  Prepare {scope}…
</Button>

{#if asking}
  <Dialog title="Prepare {count(preparable.length, 'handset')}?" onclose={close}>
    <HandsetChanges rows={preparable} />
    {#if rows.length > preparable.length}
      <p class="muted">Handsets that are blocked, or need no change, are left alone.</p>
    {/if}
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" onclick={prepare}>Prepare</Button>
    {/snippet}
  </Dialog>
{/if}
