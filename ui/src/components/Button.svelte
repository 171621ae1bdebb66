<!-- @component
A button. While the promise from `onclick` is pending it shows a spinner and ignores clicks;
if that promise rejects, the user is shown why.
-->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import { Task } from "../lib/task.svelte";
  import { isOutranked, standForMain } from "./mainButton.svelte";
  import Spinner from "./Spinner.svelte";
  import type { Icon } from "./types";

  interface Props extends Omit<HTMLButtonAttributes, "onclick"> {
    variant?: "primary" | "secondary" | "quiet" | "danger";
    icon?: Icon;
    busy?: boolean;
    onclick?: () => unknown;
  }

  let { variant = "secondary", icon: Glyph, busy, onclick, children, ...rest }: Props = $props();

  const task = new Task();
  const working = $derived(busy || task.running);
  let wasClicked = false;
  let element = $state<HTMLElement>();
  const look = $derived(
    variant === "primary" && element && isOutranked(element) ? "secondary" : variant,
  );

  // A button may mean something else after its first click, as Start does once it is Stop.
  function click({ detail }: MouseEvent) {
    const isSecondOfTwo = wasClicked && detail > 1;
    wasClicked = true;
    if (onclick && !working && !isSecondOfTwo) void task.run(onclick);
  }
</script>

<!-- A busy button is not `disabled`: that would take the keyboard's focus away. -->
<button
  type="button"
  bind:this={element}
  class={[look, { square: !children }]}
  {@attach variant === "primary" && standForMain}
  aria-busy={working}
  onclick={click}
  {...rest}
>
  {#if working}<Spinner size={15} />{:else if Glyph}<Glyph size={15} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.4rem;
    height: var(--control-height);
    padding: 0 var(--space-3);
    border: 1px solid transparent;
    border-radius: var(--radius-sm);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }
  button:disabled {
    opacity: 0.5;
  }
  .square {
    width: var(--control-height);
    padding: 0;
  }
  .primary {
    background: var(--accent);
    color: var(--on-accent);
    box-shadow: var(--shadow-sm);
  }
  .primary:enabled:hover {
    background: var(--accent-hover);
  }
  .secondary,
  .danger {
    border-color: var(--border-strong);
    background: var(--surface);
    color: var(--text);
    box-shadow: var(--shadow-sm);
  }
  .danger {
    color: var(--bad);
  }
  :is(.secondary, .danger):enabled:hover {
    background: var(--sunken);
  }
  .quiet {
    color: var(--text-muted);
  }
  .quiet:enabled:hover {
    background: var(--hover);
    color: var(--text);
  }
</style>
