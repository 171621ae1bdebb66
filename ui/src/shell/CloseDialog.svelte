<!-- @component Asks what to do with open changes when the user closes the window. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { api } from "../api";
  import { events } from "../bindings";
  import { Button, Dialog, ProblemNotice } from "../components";
  import { Task } from "../lib/task.svelte";
  import HandsetChanges from "../parts/HandsetChanges.svelte";
  import { live } from "../state/live.svelte";

  let ids = $state.raw<string[]>([]);
  const rows = $derived(live.snapshot.handsets.filter(({ id }) => ids.includes(id)));
  const task = new Task({ inline: true });

  onMount(() => void events.closeRequested.listen(({ payload }) => (ids = payload)));

  function cancel() {
    [ids, task.problem] = [[], null];
  }

  async function restoreAndClose() {
    await api.doOnEach("Restore", ids, false);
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
