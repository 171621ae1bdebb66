// The last install. It is kept here because an APK can be dropped on any page.

import { api } from "../api";
import type { InstallReport } from "../bindings";
import { Task } from "../lib/task.svelte";

class Install {
  readonly task = new Task({ inline: true });
  last = $state.raw<{ id: string; apk: string; report: InstallReport } | null>(null);

  run(id: string, apk: string): Promise<void> {
    return this.task.run(async () => {
      this.last = null;
      this.last = { id, apk, report: await api.installApk(id, apk) };
    });
  }
}

export const install = new Install();
