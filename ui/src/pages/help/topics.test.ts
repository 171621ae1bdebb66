import { expect, test } from "vitest";
import { findTopics, topicsIn, TROUBLESHOOTING } from "./topics";

test("rows and prose become topics, with code kept and links dropped", () => {
  const page =
    "# Title\n\nLeft out.\n\n## One\n\n| a | b |\n|---|---|\n| It's `x` | See [this](y.md) & go. |\n\n## Two\n\n1. First.\n2. **Second**.\n\nLast.\n";
  expect(topicsIn(page)).toEqual([
    { section: "One", title: "It's `x`", lines: ["See this & go."] },
    { section: "Two", title: "Two", lines: ["First.", "Second.", "Last."] },
  ]);
});

test("every topic of the manual says what to do", () => {
  expect(TROUBLESHOOTING.length).toBeGreaterThan(50);
  expect(TROUBLESHOOTING.filter(({ title, lines }) => !title || !lines.join(""))).toEqual([]);
});

test.each([
  ["EMPTY timeline", "The timeline is empty"],
  ["connection.unauthorized", "does not trust this computer"],
  ["neural memory", "Slow neural work"],
  ["mgd", "Mali Graphics Debugger"],
])("%s is found", (search, title) => {
  expect(findTopics(search)[0]?.title).toContain(title);
});
