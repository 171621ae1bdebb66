<!-- @component One row of a list from which the user picks one thing. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    group: string;
    title: string;
    detail?: string | null;
    chosen: boolean;
    onchoose: () => unknown;
    children?: Snippet;
  }

  let { group, title, detail, chosen, onchoose, children }: Props = $props();
</script>

<label class={{ chosen }}>
  <input type="radio" name={group} checked={chosen} onchange={onchoose} />
  <span class="grow">
    <span class="title">{title}</span>
    {#if detail}<span class="muted small">{detail}</span>{/if}
  </span>
  {@render children?.()}
</label>

<style>
  label {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius-sm);
    cursor: pointer;
  }
  label:hover {
    background: var(--sunken);
  }
  label.chosen {
    border-color: var(--accent-text);
    background: var(--accent-soft);
  }
  .grow > span {
    display: block;
  }
  .title {
    font-weight: 500;
  }
</style>
