// The rehearsal, the monitor and the tool advice.

import { Channel } from "@tauri-apps/api/core";
import type {
  Comparison,
  Measured,
  MonitorSummary,
  RehearsalReport,
  Run,
  Sample,
  ToolAdvice,
} from "../bindings";
import { call } from "./call";

/** The last few seconds, which replace those that came before, and the totals so far. */
export type MonitorUpdate = [recent: Sample[], summary: MonitorSummary];

/** Null if it was cancelled. */
export const rehearse = (
  id: string,
  withApp: boolean,
  seconds: number,
  on: (doing: string) => void,
) => call<RehearsalReport | null>("rehearse", { id, withApp, seconds, progress: new Channel(on) });
export const cancelRehearsal = () => call("cancel_rehearsal");
/** Where it went, or null if the user closed the dialog. */
export const saveTrace = () => call<string | null>("save_trace");

export const monitor = (id: string, on: (update: MonitorUpdate) => void) =>
  call<Measured>("monitor", { id, updates: new Channel(on) });
export const stopMonitor = () => call("stop_monitor");
export const exportRun = (run: Run) => call<string | null>("export_run", { run });
export const openRun = () => call<[file: string, run: Run] | null>("open_run");
export const compareRuns = (first: Run, second: Run) =>
  call<Comparison>("compare_runs", { first, second });

export const adviseTools = (id: string | null) => call<ToolAdvice[]>("advise_tools", { id });
