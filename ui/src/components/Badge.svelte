<!-- @component A status: an icon and a word. -->
<script lang="ts">
  import type { Look } from "./types";

  let { look, bare = false }: { look: Look; bare?: boolean } = $props();
</script>

<span class={{ bare }} data-tone={look.tone}><look.icon size={14} />{look.word}</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: 500;
    white-space: nowrap;
    vertical-align: middle;
  }
  span:not(.bare) {
    padding: 0.125rem var(--space-2) 0.125rem 0.375rem;
    border-radius: 1rem;
    background: var(--tone-soft);
  }
</style>
