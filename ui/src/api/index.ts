// The engine's commands and events. `id` is a `HandsetRow`'s. A null file means "cancelled".

import { Channel } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type {
  ChangesReport,
  Choice,
  Component,
  Discovered,
  Explanation,
  FixAction,
  Focus,
  GpuSummary,
  HandsetRow,
  InstallReport,
  LaunchReport,
  Mode,
  OnConflict,
  QrPairing,
  Snapshot,
  Tool,
  WirelessReport,
} from "../bindings";
import { call, callInOrder } from "./call";

type File = string | null;

export async function onSnapshot(draw: (snapshot: Snapshot, isDemo: boolean) => void) {
  await listen<[Snapshot, boolean]>("snapshot", ({ payload }) => draw(...payload));
  await call("request_snapshot");
}
export const onCloseRequested = (ask: (unrestored: string[]) => void) =>
  listen<string[]>("close-requested", ({ payload }) => ask(payload));

export const lookAt = (focus: Focus, isVisible: boolean) =>
  callInOrder("look_at", { focus, isVisible });
export const choose = (choice: Choice) => callInOrder("choose", { choice });
export const setDemo = (isDemo: boolean) => callInOrder("set_demo", { isDemo });
export const pickBundle = () => call<File>("pick_bundle");
export const startReplay = (file: string) => callInOrder("start_replay", { file });
export const leaveReplay = () => setDemo(false);
export const acceptDemoPrompt = (serial: string) => call("accept_demo_prompt", { serial });
export const closeWindow = () => call("close_window");
export const quit = () => call("quit");

export const startServer = () => call("start_server");
export const chooseServer = (address: string) => callInOrder("choose_server", { address });
export const chooseAdb = () => call("choose_adb");
export const pickStreamline = () => call("pick_streamline");
export const chooseStreamline = (folder: string) => call("choose_streamline", { folder });
export const openTool = (tool: Tool) => call("open_tool", { tool });
export const showLog = () => call("show_log");

const listDevices = () => call<HandsetRow[]>("list_devices");
export const probeGpuDriver = (id: string) => call<GpuSummary>("probe_gpu_driver", { id });
export const toggleNxStatistics = (id: string, mode: Mode) =>
  call("toggle_nx_statistics", { id, mode });
export const applyFix = (id: string, action: FixAction) => call("apply_fix", { id, action });
export const stopCapture = (id: string) => call("stop_capture", { id });

export const restoreSettings = (
  id: string,
  options?: { onConflict?: OnConflict; only?: string; spareOthers?: boolean },
) => call<ChangesReport>("restore_settings", { id, ...options });
/** Whether these handsets are all connected and known to have no open change. */
export async function areRestored(ids: string[]): Promise<boolean> {
  const clean = (await listDevices()).filter(
    (row) => row.is_journal_read && !row.open_changes.length,
  );
  return ids.every((id) => clean.some((row) => row.id === id));
}
export const forgetChanges = (id: string) => call<ChangesReport>("forget_changes", { id });
export const forgetAbsent = (backup: string) => call<string[]>("forget_absent", { backup });

export const reloadApps = (id: string) => call("reload_apps", { id });
export const resolveLaunchActivity = (id: string) =>
  call<Component | null>("resolve_launch_activity", { id });
export const launchApp = (id: string) => call<LaunchReport>("launch_app", { id });
export const prepareAndRelaunch = (id: string) =>
  call<LaunchReport>("prepare_and_relaunch", { id });
export const pickApk = () => call<File>("pick_apk");
export const installApk = (id: string, apk: string) =>
  call<InstallReport>("install_apk", { id, apk });
export const uninstallApp = (id: string, packageName: string) =>
  call("uninstall_app", { id, packageName });

export const discoverHandsets = () => call<Discovered[]>("discover_handsets");
export const connectWirelessly = (address: string) =>
  call<WirelessReport>("connect_wirelessly", { address });
export const pairByCode = (address: string, code: string) =>
  call<WirelessReport>("pair_by_code", { address, code });
export const pairByQr = (show: (code: QrPairing) => void) =>
  call<WirelessReport | null>("pair_by_qr", { show: new Channel(show) });
export const cancelQrPairing = () => callInOrder("cancel_qr_pairing", {});

export const explainText = (text: string) => call<Explanation>("explain_text", { text });
export const pickTextFile = () => call<File>("pick_text_file");
export const explainFile = (file: string) => call<Explanation>("explain_file", { file });

export const pickRequirements = () => call<File>("pick_requirements");
export const chooseRequirements = (file: File) => callInOrder("choose_requirements", { file });
/** With no `ids`, a report covers the whole Bench. */
export const reportAsMarkdown = (ids: string[]) => call<string>("report_as_markdown", { ids });
export const saveReport = (ids: string[], extension: "html" | "json" | "xml") =>
  call<File>("save_report", { ids, extension });
export const saveBundle = (redact: boolean) => call<File>("save_bundle", { redact });
