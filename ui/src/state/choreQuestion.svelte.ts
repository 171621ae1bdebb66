// The question before work on several handsets. It comes back if its list proves out of date.
import { api } from "../api";
import type { Chore } from "../bindings";
import { messages } from "../lib/messages.svelte";
import { toTrouble, type Trouble } from "../lib/trouble";
import { orders, type Due } from "../parts/chores";

class ChoreQuestion {
  asking = $state.raw<{ chore: Chore; ids: string[] } | null>(null);
  outdated = $state.raw<Trouble | null>(null);

  ask(chore: Chore, ids: string[], outdated: Trouble | null = null) {
    [this.asking, this.outdated] = [{ chore, ids }, outdated];
  }

  close = () => (this.asking = null);

  confirm(chore: Chore, due: Due[], everyone: boolean) {
    const ids = this.asking?.ids ?? [];
    api.doOnEach(chore, orders(due), everyone).then(messages.succeed, (error) => {
      const trouble = toTrouble(error);
      if (trouble.kind === "outdated") this.ask(chore, ids, trouble);
      else messages.fail(error);
    });
    this.close();
  }
}

export const choreQuestion = new ChoreQuestion();
