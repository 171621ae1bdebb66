/** What the user is told of a failure: the cause, and the next step where one is known. */
export interface Trouble {
  message: string;
  remedy?: string | null;
  kind?: string | null;
}

/** The engine rejects with a message and a remedy, Tauri with a string, and scripts with an `Error`. */
export function toTrouble(error: unknown): Trouble {
  if (typeof error !== "object" || error === null || !("message" in error)) {
    return { message: String(error) };
  }
  const { message, remedy, kind } = error as Trouble;
  return { message, remedy, kind };
}
