// A setting's value as a person would say it. The raw value is always one click away.

import { settingValue } from "./words";

type Value = string | null;

/** Gives null for a value that it has no word for. */
type Reader = (value: string) => string | null;

const isOff = (value: string) => value === "" || value === "0";
const asSwitch: Reader = (value) => (isOff(value) ? "off" : value === "1" ? "on" : null);
const asList: Reader = (value) => (value === "" ? "none" : null);

const UNITS = [
  [3_600_000, "h"],
  [60_000, "min"],
  [1000, "s"],
] as const;
/** What Android's own "Never" writes. */
const NEVER_MS = 2 ** 31 - 1;

const asDuration: Reader = (value) => {
  if (!/^[1-9]\d*$/.test(value)) return null;
  const ms = Number(value);
  const [size, unit] = UNITS.find(([size]) => ms % size === 0) ?? [1, "ms"];
  return ms === NEVER_MS ? "never" : `${ms / size} ${unit}`;
};

const READERS = new Map<string, Reader>([
  ["persist.traced.enable", asSwitch],
  ["debug.graphics.gpu.profiler.perfetto", asSwitch],
  ["global/enable_gpu_debug_layers", asSwitch],
  [
    "debug.mali.statistics_mode",
    (value) => (isOff(value) ? "off" : /^[12]$/.test(value) ? `mode ${value}` : null),
  ],
  ["debug.nxready.claim", (value) => (value ? "yes" : "no")],
  ["system/screen_off_timeout", asDuration],
]);

export function plainValue(name: string, value: Value): string {
  return (READERS.get(name) ?? asList)(value ?? "") ?? settingValue(value).text;
}

/** Like "Screen time-out: 30 s to 30 min". */
export function plainChange(
  { name, title }: { name: string; title: string },
  from: Value,
  to: Value,
): string {
  const plain = [from, to].map((value) => plainValue(name, value));
  // Blank and 0 are both off, and "off to off" would say nothing.
  const words = plain[0] === plain[1] ? [from, to].map((value) => settingValue(value).text) : plain;
  return `${title}: ${words.join(" to ")}`;
}
