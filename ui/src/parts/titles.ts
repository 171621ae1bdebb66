// What the engine's names are called on the screen.

import type { CheckId, Goal } from "../bindings";

export const GOAL_TITLE: Record<Goal, string> = {
  nx: "NX statistics",
  timeline: "Mali Timeline",
  opencl: "OpenCL timeline",
  counters: "Hardware counters",
};

export const CHECK_TITLE: Record<CheckId, string> = {
  streamline: "Streamline",
  adb: "adb",
  connection: "Connection",
  android: "Android",
  permissions: "Permissions",
  perfetto: "Perfetto",
  gpu: "GPU",
  driver: "Driver",
  app: "App",
  activity: "Activity",
  screen: "Screen",
  statistics: "NX statistics",
  layers: "GPU layers",
  requirements: "Team requirements",
};
