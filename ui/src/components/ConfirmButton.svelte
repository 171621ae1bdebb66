<!-- @component A button for what can't be undone: it asks first. `children` says what will be lost. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import Dialog from "./Dialog.svelte";

  interface Props {
    label: string;
    question: string;
    onconfirm: () => Promise<unknown>;
    children: Snippet;
  }

  let { label, question, onconfirm, children }: Props = $props();
  let asking = $state(false);

  const close = () => (asking = false);
</script>

<Button onclick={() => (asking = true)}>{label}…</Button>

{#if asking}
  <Dialog title={question} onclose={close}>
    {@render children()}
    {#snippet actions()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="danger" onclick={() => onconfirm().finally(close)}>{label}</Button>
    {/snippet}
  </Dialog>
{/if}
