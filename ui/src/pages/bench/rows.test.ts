import { expect, test } from "vitest";
import type { HandsetRow } from "../../bindings";
import { benchRows, filtered, sorted, type BenchRow } from "./rows";

const handset = (name: string, more: Partial<HandsetRow>) =>
  ({ id: name, name, ...more }) as HandsetRow;
const names = (rows: BenchRow[]) => rows.map(({ name }) => name).join(" ");

const rows = benchRows({
  handsets: [
    handset("new", { ddk: "r56p0", verdict: "preparable" }),
    handset("unread", { ddk: null, verdict: null }),
    handset("old", {
      ddk: "r7p0",
      verdict: "blocked",
      reason: { status: "fail", finding: "Adreno is not a Mali GPU.", step: "gpu" },
    }),
    handset("fine", { ddk: "r57p0", verdict: "ready" }),
  ],
  absent: [],
  outstanding: [],
});
const shown = (search: string, verdict: "any" | "ready", ...ticked: string[]) =>
  names(filtered(rows, { search, verdict, ticked: new Set(ticked) }));

test("drivers sort by number, and unread ones come last either way", () => {
  expect(names(sorted(rows, { column: "Driver", descending: false }))).toBe("old new fine unread");
  expect(names(sorted(rows, { column: "Driver", descending: true }))).toBe("fine new old unread");
});

test("verdicts sort from the best to the worst", () => {
  expect(names(sorted(rows, { column: "Verdict", descending: false }))).toBe("fine new old unread");
});

test("the search and the verdict must both match", () => {
  expect(shown("r5", "any")).toBe("new fine");
  expect(shown("r5", "ready")).toBe("fine");
});

test("the search is of what a device is, not of what is said about it", () => {
  expect(shown("mali", "any")).toBe("");
});

test("no filter hides a ticked row", () => {
  expect(shown("r5", "ready", "old")).toBe("old fine");
});
