// The last install. It is kept here because an APK can be dropped on any page.

import { api } from "../api";
import type { InstallOutcome } from "../bindings";
import { Task } from "../lib/task.svelte";
import { live } from "./live.svelte";

class Install {
  readonly task = new Task({ inline: true });
  last = $state.raw<{
    id: string;
    app: string | null;
    paths: string[];
    outcome: InstallOutcome;
  } | null>(null);

  /** `insist` installs a build that Streamline could not use. */
  run(id: string, paths: string[], insist = false): Promise<void> {
    return this.task.run(async () => {
      this.last = null;
      const outcome = await api.installBuild(id, paths, insist);
      const installed = outcome.kind === "tried" ? outcome.value.package : null;
      this.last = { id, app: installed ?? live.snapshot.preferences.package, paths, outcome };
    });
  }
}

export const install = new Install();
