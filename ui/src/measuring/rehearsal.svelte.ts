// The one rehearsal that can run at a time. It goes on when the page changes.

import { Channel } from "@tauri-apps/api/core";
import { messages } from "../lib/messages.svelte";
import { Task } from "../lib/task.svelte";
import { api } from "../api";

/** What was rehearsed, so that its progress is never shown for another handset or app. */
interface Subject {
  id: string;
  app: string | null;
}

class Rehearsal {
  readonly task = new Task({ inline: true });
  doing = $state("");
  #subject = $state.raw<Subject | null>(null);

  isOf({ id, app }: Subject): boolean {
    return this.#subject?.id === id && this.#subject.app === app;
  }

  start(subject: Subject, seconds: number): Promise<void> {
    this.#subject = subject;
    this.doing = "Starting";
    return this.task.run(async () => {
      const onProgress = new Channel<string>((doing) => (this.doing = doing));
      const hasEnded = await api.rehearse(subject.id, subject.app !== null, seconds, onProgress);
      if (!hasEnded)
        messages.succeed("The rehearsal is cancelled, and the settings are as they were.");
    });
  }
}

export const rehearsal = new Rehearsal();
