<!-- @component Asks what to do with open changes when the user closes the window. -->
<script lang="ts">
  import { onMount } from "svelte";
  import * as api from "../api";
  import { Button, Dialog, ProblemNotice } from "../components";
  import { Task } from "../lib/task.svelte";
  import HandsetChanges from "../parts/HandsetChanges.svelte";
  import { live } from "../state/live.svelte";

  let ids = $state.raw<string[]>([]);
  const rows = $derived(live.snapshot.handsets.filter(({ id }) => ids.includes(id)));
  const task = new Task({ inline: true });

  onMount(() => void api.onCloseRequested((unrestored) => (ids = unrestored)));

  function cancel() {
    [ids, task.problem] = [[], null];
  }

  async function restoreAndClose() {
    await Promise.all(ids.map((id) => api.restoreSettings(id)));
    if (!(await api.areRestored(ids))) {
      throw {
        message: "Some changes are still open.",
        remedy: "Cancel, and settle them in step 8.",
      };
    }
    await api.quit();
  }

  function onkeydown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if ((ctrlKey || metaKey) && (key === "q" || key === "w")) void api.closeWindow();
  }
</script>

<svelte:window {onkeydown} />

{#if ids.length}
  <Dialog title="Restore settings before closing?" onclose={cancel}>
    <p class="muted">
      Keep them if you are about to capture. You can restore later, from this computer or any other.
    </p>
    <HandsetChanges {rows} undoing />
    <ProblemNotice problem={task.problem} />
    {#snippet actions()}
      <Button onclick={cancel}>Cancel</Button>
      <Button onclick={api.quit}>Keep and close</Button>
      <Button variant="primary" onclick={() => task.run(restoreAndClose)}>Restore and close</Button>
    {/snippet}
  </Dialog>
{/if}
