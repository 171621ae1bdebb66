// The steps. The engine gives their order and their statuses.

import type { Component } from "svelte";
import type { Step, StepView } from "../bindings";
import type { Look } from "../components";
import { STATUS } from "../parts/looks";
import type { Online } from "../state/live.svelte";
import Capture from "./capture/Capture.svelte";
import Connect from "./connect/Connect.svelte";
import Gpu from "./Gpu.svelte";
import Perfetto from "./Perfetto.svelte";
import Restore from "./restore/Restore.svelte";
import Statistics from "./Statistics.svelte";
import Streamline from "./Streamline.svelte";
import Verify from "./Verify.svelte";
import WorkloadStep from "./workload/WorkloadStep.svelte";

type StepPage = {
  title: string;
  lead: string;
} & ({ body: Component } | { bodyForHandset: Component<{ handset: Online }> });

export const STEPS: Record<Step, StepPage> = {
  streamline: {
    title: "Install Streamline",
    lead: "NX is the neural accelerator in Arm’s newest Mali GPUs, and Streamline is the profiler that shows its work. These steps get an Android device ready, check the capture, and restore the device’s settings.",
    body: Streamline,
  },
  connect: {
    title: "Connect a device",
    lead: "Plug in a device, or pair one over Wi-Fi. It appears here by itself.",
    body: Connect,
  },
  perfetto: {
    title: "Perfetto service",
    lead: "The GPU’s timeline reaches Streamline through Perfetto, Android’s tracing service. Some makers ship it switched off.",
    bodyForHandset: Perfetto,
  },
  gpu: {
    title: "GPU and driver",
    lead: "What can be captured depends on the GPU and on the version of Arm’s driver, the DDK.",
    bodyForHandset: Gpu,
  },
  workload: {
    title: "App",
    lead: "Choose the app to profile, and launch it once to see that it can use the NX.",
    body: WorkloadStep,
  },
  statistics: {
    title: "NX statistics",
    lead: "The driver measures the neural accelerator only if it is told to before the app starts.",
    bodyForHandset: Statistics,
  },
  capture: {
    title: "Capture",
    lead: "Follow these steps in Streamline. This page shows what it is recording.",
    bodyForHandset: Capture,
  },
  verify: {
    title: "Check the capture",
    lead: "See whether it holds what you came for, before you look for that in Streamline.",
    body: Verify,
  },
  restore: {
    title: "Restore settings",
    lead: "Every setting that NX Ready changed goes back to the value that it found.",
    body: Restore,
  },
};

export function stepLook({ status, word }: StepView): Look {
  return { ...STATUS[status], word: word ?? STATUS[status].word };
}
