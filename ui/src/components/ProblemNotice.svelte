<!-- @component What went wrong and what to do next. Draws nothing when there is no problem. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Trouble } from "../lib/trouble";
  import Notice from "./Notice.svelte";
  import Sentence from "./Sentence.svelte";

  let { problem, actions }: { problem?: Trouble | null; actions?: Snippet } = $props();
</script>

{#if problem}
  <Notice tone="bad" title={problem.message} {actions}>
    {#if problem.remedy}<p><Sentence text={problem.remedy} /></p>{/if}
  </Notice>
{/if}
