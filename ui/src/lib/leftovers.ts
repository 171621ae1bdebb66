import type { Leftover } from "../bindings";
import { plainValue } from "./plainly";

/** Like "NX statistics (mode 2), GPU debug layers". */
export function leftoversInBrief(leftovers: Leftover[]): string {
  const words = leftovers.map(({ name, value }) => {
    if (name === "gatord") return `Streamline’s gatord (${value})`;
    return name.endsWith("statistics_mode")
      ? `NX statistics (${plainValue(name, value)})`
      : "GPU debug layers";
  });
  return [...new Set(words)].join(", ");
}
