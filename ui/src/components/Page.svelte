<!-- @component The frame of every step and page: its title, what it is for, and its content. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    lead: string;
    eyebrow?: string;
    wide?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, lead, eyebrow, wide = false, actions, children }: Props = $props();
</script>

<div class={["page stack", { wide }]}>
  <div class="stack tight heading">
    {#if eyebrow}<p class="eyebrow">{eyebrow}</p>{/if}
    <div class="row">
      <h1 class="grow" tabindex="-1">{title}</h1>
      {@render actions?.()}
    </div>
    <p class="muted">{lead}</p>
  </div>
  {@render children()}
</div>

<style>
  .page {
    width: 100%;
    max-width: var(--page-width);
    margin-inline: auto;
    padding: var(--space-5) var(--space-6) var(--space-6);
  }
  .wide {
    max-width: 90rem;
    padding-inline: var(--space-5);
  }
  .heading {
    margin-bottom: var(--space-2);
  }
  .eyebrow {
    color: var(--accent-text);
    font-size: var(--text-xs);
    font-weight: 600;
  }
</style>
