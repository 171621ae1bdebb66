import { messages } from "./messages.svelte";
import { toTrouble, type Trouble } from "./trouble";

/** Work that the user started: whether it still runs, and how it failed. */
export class Task {
  running = $state(false);
  problem = $state.raw<Trouble | null>(null);
  readonly #inline: boolean;

  /** A failure becomes a toast, unless `inline` says that the owner draws `problem` itself. */
  constructor({ inline = false } = {}) {
    this.#inline = inline;
  }

  async run(work: () => unknown): Promise<void> {
    this.problem = null;
    try {
      const result = work();
      this.running = result instanceof Promise;
      await result;
    } catch (error) {
      this.problem = toTrouble(error);
      if (!this.#inline) messages.fail(error);
    } finally {
      this.running = false;
    }
  }
}
