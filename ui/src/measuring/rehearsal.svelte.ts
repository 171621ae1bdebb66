// The one rehearsal that can run at a time. It goes on, and its result stays, when the page changes.

import { Channel } from "@tauri-apps/api/core";
import type { RehearsalReport } from "../bindings";
import { messages } from "../lib/messages.svelte";
import { Task } from "../lib/task.svelte";
import { api } from "../api";

/** What was rehearsed, so that its result is never shown for another handset or app. */
interface Subject {
  id: string;
  app: string | null;
}

class Rehearsal {
  readonly task = new Task({ inline: true });
  doing = $state("");
  report = $state.raw<RehearsalReport | null>(null);
  #subject = $state.raw<Subject | null>(null);

  isOf({ id, app }: Subject): boolean {
    return this.#subject?.id === id && this.#subject.app === app;
  }

  start(subject: Subject, seconds: number): Promise<void> {
    this.#subject = subject;
    this.report = null;
    this.doing = "Starting";
    return this.task.run(async () => {
      const onProgress = new Channel<string>((doing) => (this.doing = doing));
      this.report = await api.rehearse(subject.id, subject.app !== null, seconds, onProgress);
      if (!this.report)
        messages.succeed("The rehearsal is cancelled, and the settings are as they were.");
    });
  }
}

export const rehearsal = new Rehearsal();
