<!-- @component A choice among a few views, all in sight. Radio buttons, so arrow keys work. -->
<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string;
    options: readonly { value: Value; label: string }[];
    value: Value;
  }

  let { label, options, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label>
      <input type="radio" {name} value={option.value} bind:group={value} />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 0.125rem;
    border-radius: calc(var(--radius-sm) + 0.125rem);
    background: var(--hover);
  }
  label {
    position: relative;
    padding: var(--space-1) var(--space-3);
    border-radius: var(--radius-sm);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;
  }
  label:has(:checked) {
    background: var(--surface);
    color: var(--text);
    box-shadow: var(--shadow-sm);
  }
  input[type="radio"] {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border: 0;
    border-radius: inherit;
    background: none;
  }
</style>
