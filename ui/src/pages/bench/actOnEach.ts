import type { HandsetRow } from "../../bindings";
import { messages } from "../../lib/messages.svelte";
import { count } from "../../lib/words";

/**
 * Acts on all the handsets at once, so a slow one delays no other, then sums up.
 * `act` says whether it did the whole job. Each row shows its own progress and failure.
 */
export async function actOnEach(
  done: string,
  rows: HandsetRow[],
  act: (id: string) => Promise<boolean>,
) {
  const results = await Promise.all(rows.map(({ id }) => act(id).catch(() => false)));
  const failed = rows.filter((_, index) => !results[index]).map(({ name }) => name);
  if (!failed.length) return messages.succeed(`${done} ${count(rows.length, "handset")}.`);
  messages.fail({
    message: `${done} ${rows.length - failed.length} of ${count(rows.length, "handset")}.`,
    remedy: `Open ${failed.join(", ")} from the Bench to see why.`,
  });
}
