<!-- @component A sentence from the engine, with what it puts in `backticks` drawn as code. -->
<script lang="ts">
  import { splitCode, withoutCommandHints } from "../lib/words";

  let { text }: { text: string } = $props();
</script>

{#each splitCode(withoutCommandHints(text)) as part, index (index)}
  {#if part.code}<code>{part.text}</code>{:else}{part.text}{/if}
{/each}
