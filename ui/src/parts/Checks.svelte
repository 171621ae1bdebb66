<!-- @component
The checks that the engine gives the open step, each with its remedy, buttons and evidence.
A check that needs nothing is drawn small, and joins its like into one list.
-->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Action, Check, CheckId } from "../bindings";
  import { Badge, Card, Sentence } from "../components";
  import { live } from "../state/live.svelte";
  import { navigation } from "../state/navigation.svelte";
  import EvidenceList from "./EvidenceList.svelte";
  import FixButton from "./FixButton.svelte";
  import { STATUS } from "./looks";

  interface Props {
    /** By code: the remedy at more length, in place of the engine's sentence. */
    guides?: Record<string, Snippet | false>;
    extras?: Partial<Record<CheckId, Snippet<[Check]>>>;
    /** An action that the page offers in its own way. */
    without?: Action["kind"];
  }

  let { guides = {}, extras = {}, without }: Props = $props();
  const view = $derived(live.snapshot.steps.find(({ step }) => step === navigation.place));
</script>

{#each view?.cards ?? [] as card (card.id)}
  {const guide = $derived(guides[card.code])}
  <div class={{ settled: !card.remedy }} data-check={card.id} data-code={card.code}>
    <Card>
      <div class="stack tight">
        <h2 class="visually-hidden">{card.title}</h2>
        <div class="finding">
          <p class="grow"><Sentence text={card.finding} /></p>
          <Badge look={STATUS[card.status]} />
        </div>
        {#if card.remedy && !guide}<p><Sentence text={card.remedy} /></p>{/if}
      </div>
      {#if guide}{@render guide()}{/if}
      {@render extras[card.id]?.(card)}
      {#each card.buttons.filter(({ action }) => action.kind !== without) as fix (fix.action.kind)}
        <FixButton {fix} check={card} />
      {/each}
      <EvidenceList evidence={card.evidence} />
    </Card>
  </div>
{/each}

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
