import { expect, test } from "vitest";
import { typedApp } from "./typedApp";

test("a whole name is never swapped for a longer one", () => {
  expect(typedApp("com.acme.game ", ["com.acme.game.debug"])).toBe("com.acme.game");
  expect(typedApp("game", ["com.acme.game.debug"])).toBe("com.acme.game.debug");
});
