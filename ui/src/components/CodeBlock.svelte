<!-- @component Text to read exactly or to retype, with a button that copies it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import CopyButton from "./CopyButton.svelte";

  /** `children` is drawn below the text and is not copied. */
  let { text, what, children }: { text: string; what: string; children?: Snippet } = $props();
</script>

<div class="block">
  <div class="grow">
    <pre>{text}</pre>
    {@render children?.()}
  </div>
  <CopyButton {text} {what} />
</div>

<style>
  .block {
    display: flex;
    padding: 0.125rem 0.125rem 0.125rem var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius-sm);
    background: var(--sunken);
    font-size: var(--text-xs);
  }
  .grow {
    padding-block: 0.4375rem;
  }
  .block :global(pre) {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
