<!-- @component One change in plain words, with the raw name and values folded beneath. -->
<script lang="ts">
  import type { Change } from "../bindings";
  import { Disclosure } from "../components";
  import { plainChange } from "../lib/plainly";
  import SettingValue from "./SettingValue.svelte";

  /** `undoing` draws the way back, from our value to the original. */
  let { change, undoing = false }: { change: Change; undoing?: boolean } = $props();

  const [from, to] = $derived(
    undoing ? [change.written, change.before] : [change.before, change.written],
  );
</script>

<Disclosure title={plainChange(change, from, to)}>
  <p class="muted">
    <code>{change.name}</code> from <SettingValue value={from} /> to <SettingValue value={to} />
  </p>
</Disclosure>

<style>
  p {
    font-weight: 400;
  }
</style>
