// The last install. It is kept here because an APK can be dropped on any page.

import { api } from "../api";
import type { InstallReport } from "../bindings";
import { Task } from "../lib/task.svelte";
import { live } from "./live.svelte";

class Install {
  readonly task = new Task({ inline: true });
  last = $state.raw<{ id: string; app: string | null; apk: string; report: InstallReport } | null>(
    null,
  );

  run(id: string, apk: string): Promise<void> {
    return this.task.run(async () => {
      this.last = null;
      const report = await api.installApk(id, apk);
      const app = (report.installed ? report.package : null) ?? live.snapshot.preferences.package;
      this.last = { id, app, apk, report };
    });
  }
}

export const install = new Install();
