import { invoke, type InvokeArgs } from "@tauri-apps/api/core";

let choices: Promise<unknown> = Promise.resolve();

/** Runs one of `src-tauri/src/commands`, once the engine knows every choice made so far. */
export async function call<Reply = undefined>(command: string, args?: InvokeArgs): Promise<Reply> {
  await choices;
  return invoke<Reply>(command, args);
}

/** For a choice. Commands run side by side, so a later one could otherwise overtake it. */
export function callInOrder(command: string, args: InvokeArgs): Promise<undefined> {
  const reply = call(command, args);
  choices = reply.catch(() => undefined);
  return reply;
}
