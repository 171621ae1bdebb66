<!-- @component What a button would write: each setting, from which value to which. -->
<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import type { Change } from "../bindings";
  import { Sentence } from "../components";
  import SettingValue from "./SettingValue.svelte";

  /** `undoing` draws the way back, from our value to the original. */
  let { changes, undoing = false }: { changes: Change[]; undoing?: boolean } = $props();
</script>

<ul class="plain stack tight small">
  {#each changes as { name, title, before, written, reason }, index (index)}
    <li class="row">
      <span {title}><code>{name}</code></span>
      <span class="visually-hidden">from</span>
      <SettingValue value={undoing ? written : before} />
      <ArrowRight size={13} /><span class="visually-hidden">to</span>
      <SettingValue value={undoing ? before : written} />
      {#if reason && !undoing}<p><Sentence text={reason} /></p>{/if}
    </li>
  {/each}
</ul>

<style>
  li {
    position: relative;
    row-gap: 0;
  }

  p {
    width: 100%;
    color: var(--caution);
  }
</style>
