<!-- @component Stands where content will be: nothing yet, still waiting, or all done. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    icon: Icon;
    title: string;
    tone?: Tone;
    children?: Snippet;
    actions?: Snippet;
  }

  let { icon: Glyph, title, tone = "accent", children, actions }: Props = $props();
</script>

<div class="empty" data-tone={tone}>
  <span class="icon"><Glyph size={22} /></span>
  <h2>{title}</h2>
  {#if children}<p class="muted">{@render children()}</p>{/if}
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: var(--space-6) var(--space-5);
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-md);
    text-align: center;
  }
  .icon {
    display: flex;
    margin-bottom: var(--space-2);
    padding: var(--space-3);
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
  }
  h2 {
    font-size: var(--text-lg);
  }
  p {
    max-width: 30rem;
  }
  .row {
    justify-content: center;
    margin-top: var(--space-3);
  }
</style>
