// The engine's latest snapshot. Pages read it and never change it.

import { api } from "../api";
import {
  events,
  type Card,
  type Chosen,
  type Preferences,
  type Snapshot,
  type Field,
} from "../bindings";
import { noteSituation } from "../lib/situation";

/** The chosen handset while it takes commands. */
export type Online = Chosen & { id: string };

/** A preference may be missing from a file, but never from a snapshot. */
type Whole = Snapshot & { preferences: Required<Preferences> };

class Live {
  #snapshot = $state.raw<Whole>();

  /** Resolves with the first snapshot. Nothing is drawn before that. */
  start(): Promise<void> {
    return new Promise((started, failed) => {
      const listening = events.redraw.listen(({ payload }) => {
        this.#snapshot = payload as Whole;
        noteSituation(payload.situation);
        started();
      });
      listening.then(() => api.requestSnapshot()).catch(failed);
    });
  }

  get snapshot(): Whole {
    if (!this.#snapshot) throw new Error("A page was drawn before the first snapshot");
    return this.#snapshot;
  }

  get handset(): Online | null {
    const { chosen } = this.snapshot;
    return chosen?.id && chosen.is_online ? { ...chosen, id: chosen.id } : null;
  }

  /** What a field holds that the engine can't use, and why. */
  refused(field: Field) {
    return this.snapshot.refused_inputs.find((input) => input.field === field);
  }

  /** Why there is no handset to work with, while there is none. */
  get obstacle(): Card | undefined {
    return this.snapshot.steps.find(({ step }) => step === "connect")?.cards[0];
  }
}

export const live = new Live();
