<!-- @component One tool: what it is for, whether it can attach, and whether it is installed. -->
<script lang="ts">
  import SquareArrowOutUpRight from "@lucide/svelte/icons/square-arrow-out-up-right";
  import type { Status, ToolAdvice } from "../../bindings";
  import { Badge, Button, Card, Link, Sentence } from "../../components";
  import { messages } from "../../lib/messages.svelte";
  import { STATUS } from "../../parts/looks";
  import { api } from "../../api";
  import { TOOLS } from "./triage";

  let { advice }: { advice: ToolAdvice } = $props();

  const ATTACH: Record<Status, string> = {
    pass: "Can attach",
    warn: "Can attach, with limits",
    todo: "Not yet",
    fail: "Cannot attach",
    unknown: "Cannot tell",
    skip: "Needs no device",
  };
  const { name, purpose, link } = $derived(TOOLS[advice.tool]);

  async function open() {
    await api.openTool(advice.tool);
    messages.succeed(`${name} is opening.`);
  }
</script>

<Card title={name} data-tool={advice.tool}>
  {#snippet aside()}
    <Badge look={{ ...STATUS[advice.attach], word: ATTACH[advice.attach] }} />
  {/snippet}
  <p><Sentence text={purpose} /></p>
  {#if advice.conditions.length}
    <ul class="plain small">
      {#each advice.conditions as { status, finding } (finding)}
        {const look = $derived(STATUS[status])}
        <li data-tone={look.tone}>
          <span class="mark" role="img" aria-label={look.word}><look.icon size={14} /></span>
          <p class="muted"><Sentence text={finding} /></p>
        </li>
      {/each}
    </ul>
  {/if}
  <div class="row small">
    {#if advice.installed}
      {#if advice.can_open}<Button icon={SquareArrowOutUpRight} onclick={open}>
          Open {name}
        </Button>{/if}
      <span class="grow muted truncate" title={advice.installed}>
        Installed: {advice.installed}
      </span>
    {:else}
      <span class="muted">Not found on this computer.</span>
      <Link href={link}>Get {name}</Link>
    {/if}
  </div>
</Card>

<style>
  ul {
    gap: var(--space-1);
  }
  li {
    display: flex;
    gap: var(--space-2);
  }
  .mark {
    padding-top: 0.2em;
    color: var(--tone);
    line-height: 1;
  }
</style>
