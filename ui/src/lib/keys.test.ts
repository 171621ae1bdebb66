import { expect, test } from "vitest";
import { isReload } from "./keys";

test.each([
  ["F5", "F5", false, false, true],
  ["F5", "F5", true, false, true],
  ["BrowserRefresh", "BrowserRefresh", false, false, true],
  ["R", "KeyR", true, false, true],
  ["к", "KeyR", true, false, true],
  ["p", "KeyR", true, false, false],
  ["r", "KeyR", false, false, false],
  ["®", "KeyR", true, true, false],
  ["+", "Equal", true, false, false],
])("%s on %s, Ctrl %s, Alt %s: reloads is %s", (key, code, ctrlKey, altKey, reloads) => {
  expect(isReload({ key, code, ctrlKey, altKey })).toBe(reloads);
});
