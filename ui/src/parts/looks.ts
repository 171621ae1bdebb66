// The icon, word and tone of each thing that the engine can say.

import Ban from "@lucide/svelte/icons/ban";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import CircleDot from "@lucide/svelte/icons/circle-dot";
import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
import CircleX from "@lucide/svelte/icons/circle-x";
import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
import Unplug from "@lucide/svelte/icons/unplug";
import type { Capability, Outcome, StepStatus, Task, Verdict } from "../bindings";
import { Spinner, type Look } from "../components";

const good = (word: string): Look => ({ word, icon: CircleCheck, tone: "good" });
const pending = (word: string): Look => ({ word, icon: CircleDot, tone: "accent" });
const caution = (word: string): Look => ({ word, icon: TriangleAlert, tone: "caution" });
const bad = (word: string): Look => ({ word, icon: CircleX, tone: "bad" });
const idle = (word: string): Look => ({ word, icon: CircleDashed, tone: "neutral" });
const working = (word: string): Look => ({ word, icon: Spinner, tone: "neutral" });

const UNKNOWN: Look = { word: "Unknown", icon: CircleQuestionMark, tone: "caution" };
export const CHECKING = working("Checking");
export const CURRENT = pending("Current");
export const DAMAGED = bad("Damaged");
export const ONLINE = good("Connected");
export const DISCONNECTED: Look = { word: "Not connected", icon: Unplug, tone: "neutral" };

export const STATUS: Record<StepStatus, Look> = {
  checking: CHECKING,
  waiting: idle("Waiting"),
  pass: good("Passed"),
  warn: caution("Warning"),
  todo: pending("To do"),
  fail: bad("Blocked"),
  unknown: UNKNOWN,
  skip: idle("Skipped"),
};

export const VERDICT: Record<Verdict, Look> = {
  ready: good("Ready"),
  preparable: pending("To prepare"),
  unknown: UNKNOWN,
  blocked: bad("Blocked"),
};

export const CAPABILITY: Record<Capability, Look> = {
  yes: good("Yes"),
  no: { word: "No", icon: Ban, tone: "bad" },
  unknown: UNKNOWN,
};

export const OUTCOME: Record<Outcome, Look> = {
  planned: idle("Planned"),
  open: pending("Changed"),
  restored: good("Restored"),
  already: good("Already back"),
  rebooted: good("Reset by a restart"),
  conflict: caution("Conflict"),
  kept: idle("Kept"),
  busy: caution("Capture running"),
  refused: bad("Refused"),
};

export const TASK: Record<Task["kind"], Look> = {
  changing: working("Preparing"),
  restoring: working("Restoring"),
  launching: working("Launching"),
  installing: working("Installing"),
  uninstalling: working("Uninstalling"),
  stopping_capture: working("Stopping gatord"),
  measuring: working("Measuring"),
};

/** One of adb's own words for a handset that takes no commands, such as `offline`. */
export const adbState = (state: string) =>
  caution(
    state === "unauthorized" ? "Not authorised" : state.replace(/^./, (c) => c.toUpperCase()),
  );
