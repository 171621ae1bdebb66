// The engine's commands, kept in order. `id` is a `HandsetRow`'s. A null file means "cancelled".

import { commands } from "./bindings";

/** Commands run side by side, so a later one could otherwise overtake one of these. */
const CHOICES = new Set<unknown>([
  commands.cancelQrPairing,
  commands.choose,
  commands.chooseRequirements,
  commands.chooseServer,
  commands.lookAt,
  commands.setDemo,
  commands.startReplay,
]);

let choices: Promise<unknown> = Promise.resolve();

function inOrder(command: (...args: never[]) => Promise<unknown>) {
  return (...args: never[]) => {
    const reply = choices.then(() => command(...args));
    if (CHOICES.has(command)) choices = reply.catch(() => undefined);
    return reply;
  };
}

export const api = Object.fromEntries(
  Object.entries(commands).map(([name, command]) => [name, inOrder(command)]),
) as typeof commands;
