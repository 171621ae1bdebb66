<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  let { checked = $bindable(false), children, ...rest }: HTMLInputAttributes = $props();
</script>

<label><input type="checkbox" bind:checked {...rest} /><span>{@render children?.()}</span></label>

<style>
  label {
    display: flex;
    gap: var(--space-2);
    width: fit-content;
    cursor: pointer;
  }
  input {
    margin-top: 0.16rem;
  }
</style>
