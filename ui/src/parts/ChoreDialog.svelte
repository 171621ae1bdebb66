<!-- @component Lists what preparing or restoring several handsets would write, and asks first. -->
<script lang="ts">
  import { Button, Checkbox, Dialog, Notice, ProblemNotice } from "../components";
  import { byline, count } from "../lib/words";
  import { choreQuestion as question } from "../state/choreQuestion.svelte";
  import { live } from "../state/live.svelte";
  import { dueFor, isInReach } from "./chores";
  import HandsetChanges from "./HandsetChanges.svelte";
  import type { Chore } from "../bindings";

  let { chore, ids }: { chore: Chore; ids: string[] } = $props();

  let everyone = $state(false);

  const due = $derived(dueFor(chore, ids, live.snapshot));
  const others = $derived(due.filter(({ open }) => open?.is_someone_elses));
  const listed = $derived(due.filter((it) => everyone || !others.includes(it)));
  const reached = $derived(listed.filter(isInReach).length);
</script>

<Dialog title="{chore} {count(reached, 'device')}?" onclose={question.close}>
  <ProblemNotice problem={question.outdated} />
  <HandsetChanges due={listed} undoing={chore === "Restore"} />
  {#if others.length}
    <Notice tone="caution" title="Prepared by someone else, who may still be capturing">
      {#each others as { id, name, open } (id)}<p>{name}: {byline(open?.authors ?? [])}</p>{/each}
      <Checkbox bind:checked={everyone}>{chore} these too</Checkbox>
    </Notice>
  {/if}
  {#if chore === "Prepare" && ids.length > due.length}
    <p class="muted">Devices that are blocked, or need no change, are left alone.</p>
  {/if}
  {#snippet actions()}
    <Button onclick={question.close}>Cancel</Button>
    <Button
      variant="primary"
      disabled={!reached}
      onclick={() => question.confirm(chore, listed, everyone)}
    >
      {chore}
    </Button>
  {/snippet}
</Dialog>
