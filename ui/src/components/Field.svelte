<!-- @component A labelled text box. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    label: string;
    hint?: string;
    value?: string;
  }

  let { label, hint, value = $bindable(""), ...rest }: Props = $props();
  const id = $props.id();
</script>

<div class="stack tight grow">
  <label for={id}>{label}</label>
  <input
    {id}
    bind:value
    aria-describedby={hint && `${id}-hint`}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    {...rest}
  />
  {#if hint}<p id="{id}-hint" class="muted">{hint}</p>{/if}
</div>

<style>
  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  p {
    font-size: var(--text-xs);
  }
</style>
