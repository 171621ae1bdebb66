import { expect, test } from "vitest";
import { plainChange } from "./plainly";

test.each([
  ["system/screen_off_timeout", "30000", "1800000", "30 s to 30 min"],
  ["system/screen_off_timeout", null, "2147483647", "not set to never"],
  ["system/screen_off_timeout", "1500", "-1", "1500 ms to -1"],
  ["persist.traced.enable", "", "1", "off to on"],
  ["debug.mali.statistics_mode", "0", "2", "off to mode 2"],
  ["debug.mali.statistics_mode", "", "0", "blank to 0"],
  ["debug.mali.statistics_mode", "2 ", "2", '"2 " to mode 2'],
  ["global/gpu_debug_layers", "VK_LAYER_A", null, "VK_LAYER_A to none"],
  ["constructor", "a", "b", "a to b"],
])("%s from %j to %j", (name, from, to, said) => {
  expect(plainChange({ name, title: "It" }, from, to)).toBe(`It: ${said}`);
});
