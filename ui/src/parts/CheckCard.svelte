<!-- @component One check: its finding, its remedy with the buttons that apply it, and its evidence. -->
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
  <Card data-check={id}>
    <div class="stack tight">
      <div class="row">
        <h2 class="grow muted">{CHECK_TITLE[id]}</h2>
        <Badge look={STATUS[check.status]} />
      </div>
      <p class="finding"><Sentence text={check.finding} /></p>
      {#if check.remedy && !guide}<p><Sentence text={check.remedy} /></p>{/if}
    </div>
    {#if guide}{@render guide()}{/if}
    {@render children?.()}
    <EvidenceList evidence={check.evidence} />
  </Card>
{/if}

<style>
  h2 {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  .finding {
    font-size: var(--text-lg);
    font-weight: 550;
    line-height: 1.4;
    letter-spacing: -0.01em;
  }
</style>
