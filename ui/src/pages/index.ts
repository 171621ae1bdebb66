// The pages beside the guided setup. Each gets a place in the rail by being listed here.

import Activity from "@lucide/svelte/icons/activity";
import LayoutList from "@lucide/svelte/icons/layout-list";
import ScanText from "@lucide/svelte/icons/scan-text";
import Settings2 from "@lucide/svelte/icons/settings-2";
import Signpost from "@lucide/svelte/icons/signpost";
import type { Component } from "svelte";
import type { Focus } from "../bindings";
import type { Icon } from "../components";
import Monitor from "../measuring/Monitor.svelte";
import WhichTool from "../measuring/WhichTool.svelte";
import Bench from "./bench/Bench.svelte";
import Explain from "./Explain.svelte";
import Settings from "./Settings.svelte";

interface ToolPage {
  id: string;
  title: string;
  icon: Icon;
  body: Component;
  /** What the engine should keep reading meanwhile. By default, little. */
  focus?: Focus;
}

export const PAGES: ToolPage[] = [
  { id: "bench", title: "Bench", icon: LayoutList, body: Bench, focus: "bench" },
  { id: "monitor", title: "Monitor", icon: Activity, body: Monitor },
  { id: "which-tool", title: "Which tool?", icon: Signpost, body: WhichTool },
  { id: "explain", title: "Explain", icon: ScanText, body: Explain },
  { id: "settings", title: "Settings and help", icon: Settings2, body: Settings },
];
