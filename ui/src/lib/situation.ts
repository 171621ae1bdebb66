// A failure belongs to the situation in which it happened, and goes when that has passed.
import { api } from "../api";
import type { Seal } from "../bindings";

/** Time to read it, even if its cause has gone at once. */
const LEAST_SHOWN_MS = 4000;

let current: Seal | undefined;
let waiting: { seal: Seal; expire: () => void }[] = [];

export function noteSituation(seal: Seal | undefined) {
  current = seal;
  const passed = waiting.filter((it) => it.seal !== seal);
  waiting = waiting.filter((it) => it.seal === seal);
  for (const { expire } of passed) expire();
}

/** The engine is asked, because the snapshot may not yet show what the failure did. */
export function whenSituationPasses(expire: () => void) {
  const watch = (seal: Seal) => {
    waiting.push({ seal, expire });
    noteSituation(current);
  };
  api.situation().then(
    (seal) => setTimeout(watch, LEAST_SHOWN_MS, seal),
    () => undefined,
  );
}
