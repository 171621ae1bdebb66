// A page or a dialog has one main button: the first that asks to be it.

import { untrack } from "svelte";
import { SvelteSet } from "svelte/reactivity";

const candidates = new SvelteSet<HTMLElement>();

const scopeOf = (button: HTMLElement) => button.closest("dialog, main");

/** Gives the way to withdraw. */
export function standForMain(button: HTMLElement): () => void {
  untrack(() => candidates.add(button));
  return () => candidates.delete(button);
}

export function isOutranked(button: HTMLElement): boolean {
  return [...candidates].some(
    (other) =>
      scopeOf(other) === scopeOf(button) &&
      other.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
}
