<!-- @component What a build or a capture holds, as the engine has worded it. -->
<script lang="ts">
  import type { Digest, Table } from "../bindings";
  import { Disclosure, Sentence } from "../components";
  import ActivityPicture from "./ActivityPicture.svelte";

  let { digest }: { digest: Digest } = $props();
</script>

{#snippet table({ title, headings, rows }: Table)}
  <table aria-label={title}>
    <thead>
      <tr>
        {#each headings as heading (heading)}<th scope="col">{heading}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row, index (index)}
        <tr>
          {#each row as cell, column (column)}<td><Sentence text={cell} /></td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
{/snippet}

<dl class="row">
  {#each digest.facts as [label, value] (label)}
    <div>
      <dt class="muted">{label}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>
{#if digest.picture}<ActivityPicture picture={digest.picture} />{/if}
{#each digest.tables as each (each.title)}
  {#if each.is_detail}
    <Disclosure title="{each.title} ({each.rows.length})" quiet>{@render table(each)}</Disclosure>
  {:else}
    <div>
      <h3>{each.title}</h3>
      {@render table(each)}
    </div>
  {/if}
{/each}

<style>
  dl {
    gap: var(--space-2) var(--space-6);
  }

  dl div {
    min-width: 0;
  }

  dt {
    font-size: var(--text-xs);
  }

  td {
    padding-block: var(--space-1);
    vertical-align: top;
  }

  td:first-child {
    width: 35%;
  }

  td:is(:first-child, :last-child) {
    overflow-wrap: anywhere;
  }
</style>
