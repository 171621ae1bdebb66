<!-- @component A drop-down list, with its label beside it. -->
<script lang="ts" generics="Value extends string | number">
  import ChevronsUpDown from "@lucide/svelte/icons/chevrons-up-down";

  interface Props {
    label: string;
    value: Value | null;
    options: readonly { value: Value; label: string }[];
    /** Shown while nothing is chosen. */
    placeholder?: string;
    dimmed?: boolean;
    onchange: (value: Value) => unknown;
  }

  let { label, value, options, placeholder, dimmed = false, onchange }: Props = $props();

  function choose(chosen: Value | null) {
    if (chosen !== null) onchange(chosen);
  }
</script>

<label>
  <span class="muted small">{label}</span>
  <select
    class={["truncate", { dimmed }]}
    disabled={!options.length}
    bind:value={() => value, choose}
  >
    {#if value === null}<option value={null} disabled>{placeholder}</option>{/if}
    {#each options as option (option.value)}
      <option value={option.value}>{option.label}</option>
    {/each}
  </select>
  <span class="arrows"><ChevronsUpDown size={14} /></span>
</label>

<style>
  label {
    position: relative;
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
  }
  span {
    flex: none;
  }
  select {
    min-width: 0;
    padding-right: 1.75rem;
    font-size: var(--text-sm);
    font-weight: 500;
  }
  select:disabled,
  .dimmed {
    background: var(--sunken);
    color: var(--text-muted);
  }
  .arrows {
    position: absolute;
    right: var(--space-2);
    display: flex;
    color: var(--text-muted);
    pointer-events: none;
  }
</style>
