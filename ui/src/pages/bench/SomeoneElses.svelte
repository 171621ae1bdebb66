<!-- @component Names the handsets that a colleague prepared, and asks whether to include them. -->
<script lang="ts">
  import type { HandsetRow } from "../../bindings";
  import { Checkbox, Notice } from "../../components";
  import { byline } from "../../lib/words";

  interface Props {
    rows: HandsetRow[];
    verb: string;
    included: boolean;
  }

  let { rows, verb, included = $bindable() }: Props = $props();

  const others = $derived(rows.filter((row) => row.is_someone_elses));
</script>

{#if others.length}
  <Notice tone="caution" title="Prepared by someone else, who may still be capturing">
    {#each others as { id, name, opened } (id)}
      <p>{name}{opened && `: ${byline(opened)}`}</p>
    {/each}
    <Checkbox bind:checked={included}>{verb} these too</Checkbox>
  </Notice>
{/if}
