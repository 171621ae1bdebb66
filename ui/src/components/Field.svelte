<!-- @component A labelled text box. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";
  import type { Trouble } from "../lib/trouble";
  import Sentence from "./Sentence.svelte";

  interface Props extends HTMLInputAttributes {
    label: string;
    hint?: string;
    /** Why what it holds can't be used. */
    problem?: Trouble;
    value?: string;
  }

  let { label, hint, problem, value = $bindable(""), ...rest }: Props = $props();
  const id = $props.id();
</script>

<div class="stack tight grow">
  <label for={id}>{label}</label>
  <input
    {id}
    bind:value
    aria-describedby={(problem ?? hint) && `${id}-hint`}
    aria-invalid={!!problem}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    {...rest}
  />
  {#if problem}
    <p id="{id}-hint" role="alert"><Sentence text="{problem.message} {problem.remedy ?? ''}" /></p>
  {:else if hint}<p id="{id}-hint" class="muted">{hint}</p>{/if}
</div>

<style>
  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  p {
    font-size: var(--text-xs);
  }

  [role="alert"] {
    color: var(--bad);
  }

  [aria-invalid="true"] {
    border-color: var(--bad);
  }
</style>
