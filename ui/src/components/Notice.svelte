<!-- @component Something that the user should know now, with the buttons that deal with it. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import Sentence from "./Sentence.svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    title: string;
    tone?: Tone;
    children?: Snippet;
    actions?: Snippet;
  }

  let { title, tone = "accent", children, actions }: Props = $props();

  const ICONS: Record<Tone, Icon> = {
    neutral: Info,
    accent: Info,
    good: CircleCheck,
    caution: TriangleAlert,
    bad: CircleX,
  };
  const Glyph = $derived(ICONS[tone]);
</script>

<div class="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
  <span class="icon"><Glyph size={17} /></span>
  <div class="stack tight grow">
    <strong><Sentence text={title} /></strong>
    {@render children?.()}
    {#if actions}<div class="row actions">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-4);
    border-radius: var(--radius-md);
    background: var(--tone-soft);
  }
  .icon {
    display: flex;
    padding-top: 0.125rem;
    color: var(--tone);
  }
  .actions {
    margin-block: var(--space-1);
  }
</style>
