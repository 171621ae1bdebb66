// The engine's latest snapshot. Pages read it and never change it.

import * as api from "../api";
import type { Check, CheckId, Chosen, Fix, FixAction, Snapshot } from "../bindings";

/** The chosen handset while it takes commands. */
export type Online = Chosen & { id: string };

class Live {
  #snapshot = $state.raw<Snapshot>();
  isDemo = $state(false);

  /** Resolves with the first snapshot. Nothing is drawn before that. */
  start(): Promise<void> {
    return new Promise((started, failed) => {
      const draw = (snapshot: Snapshot, isDemo: boolean) => {
        this.#snapshot = snapshot;
        this.isDemo = isDemo;
        started();
      };
      api.onSnapshot(draw).catch(failed);
    });
  }

  get snapshot(): Snapshot {
    if (!this.#snapshot) throw new Error("A page was drawn before the first snapshot");
    return this.#snapshot;
  }

  get handset(): Online | null {
    const { chosen } = this.snapshot;
    return chosen?.id && chosen.is_online ? { ...chosen, id: chosen.id } : null;
  }

  check(id: CheckId): Check | undefined {
    return this.snapshot.steps.flatMap((step) => step.checks).find((check) => check.id === id);
  }

  /** What a button would write. There is none if it would write nothing. */
  fix(kind: FixAction["kind"]): Fix | undefined {
    return this.handset?.fixes.find((fix) => fix.action.kind === kind);
  }
}

export const live = new Live();
