<!-- @component A modal dialog, open for as long as it is drawn. Escape calls `onclose`. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    onclose: () => void;
    children: Snippet;
    actions: Snippet;
  }

  let { title, onclose, children, actions }: Props = $props();
  const id = $props.id();

  function modal(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog aria-labelledby={id} {onclose} {@attach modal}>
  <div class="stack body">
    <h2 {id}>{title}</h2>
    {@render children()}
  </div>
  <div class="row actions">{@render actions()}</div>
</dialog>

<style>
  dialog {
    width: 36rem;
    margin: auto;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow-lg);
  }
  dialog::backdrop {
    background: var(--backdrop);
  }
  h2 {
    font-size: var(--text-lg);
  }
  .body {
    padding: var(--space-5);
  }
  .actions {
    position: sticky;
    bottom: 0;
    justify-content: end;
    padding: var(--space-3) var(--space-5);
    border-top: 1px solid var(--border);
    background: var(--sunken);
  }
</style>
