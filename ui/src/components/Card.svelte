<!-- @component One subject on a page. `aside` is drawn opposite the title. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";

  interface Props extends HTMLAttributes<HTMLElement> {
    title?: string;
    aside?: Snippet;
  }

  let { title, aside, children, ...rest }: Props = $props();
</script>

<section class="stack" {...rest}>
  {#if title}
    <div class="row">
      <h2 class="grow">{title}</h2>
      {@render aside?.()}
    </div>
  {/if}
  {@render children?.()}
</section>

<style>
  section {
    padding: var(--space-4);
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
    box-shadow: var(--shadow-sm);
  }
</style>
