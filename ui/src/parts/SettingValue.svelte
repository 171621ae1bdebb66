<script lang="ts">
  import { settingValue } from "../lib/words";

  let { value }: { value: string | null } = $props();
  const { text, isLiteral } = $derived(settingValue(value));
</script>

{#if isLiteral}<code>{text}</code>{:else}<em class="muted">{text}</em>{/if}

<style>
  code {
    padding: 0.05em 0.4em;
    border-radius: 0.3em;
    background: var(--hover);
  }
</style>
