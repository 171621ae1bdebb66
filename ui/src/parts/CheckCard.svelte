<!-- @component
One check: its finding, its remedy with the buttons that apply it, and its evidence.
A check that needs nothing is drawn small, and joins its like into one list.
-->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { CheckId } from "../bindings";
  import { Badge, Card, Sentence } from "../components";
  import { live } from "../state/live.svelte";
  import EvidenceList from "./EvidenceList.svelte";
  import { STATUS } from "./looks";
  import { CHECK_TITLE } from "./titles";

  interface Props {
    id: CheckId;
    /** The remedy at more length, step by step. It is drawn in place of the engine's sentence. */
    guide?: Snippet | false;
    children?: Snippet;
  }

  let { id, guide, children }: Props = $props();
  const check = $derived(live.check(id));
</script>

{#if check}
  <div class={{ settled: !check.remedy }} data-check={id}>
    <Card>
      <div class="stack tight">
        <h2 class="visually-hidden">{CHECK_TITLE[id]}</h2>
        <div class="finding">
          <p class="grow"><Sentence text={check.finding} /></p>
          <Badge look={STATUS[check.status]} />
        </div>
        {#if check.remedy && !guide}<p><Sentence text={check.remedy} /></p>{/if}
      </div>
      {#if guide}{@render guide()}{/if}
      {@render children?.()}
      <EvidenceList evidence={check.evidence} />
    </Card>
  </div>
{/if}

<style>
  .finding {
    display: flex;
    align-items: start;
    gap: var(--space-4);
    font-size: var(--text-lg);
    font-weight: 600;
    line-height: 1.4;
    letter-spacing: -0.01em;
  }
  .settled .finding {
    font-size: var(--text-md);
    font-weight: 550;
    line-height: 1.5;
    letter-spacing: 0;
  }
  .settled > :global(section) {
    padding-block: var(--space-3);
  }
  .settled .tight + :global(details) {
    margin-block: calc(-1 * var(--space-3)) calc(-1 * var(--space-1));
  }
  :global(.settled:has(+ .settled) > section) {
    border-end-start-radius: 0;
    border-end-end-radius: 0;
  }
  :global(.settled + .settled > section) {
    margin-top: calc(-1px - var(--space-3));
    border-start-start-radius: 0;
    border-start-end-radius: 0;
  }
</style>
