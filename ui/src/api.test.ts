import { invoke } from "@tauri-apps/api/core";
import { expect, test, vi } from "vitest";
import { api } from "./api";

vi.mock("@tauri-apps/api/core");

test("a click waits for the choice before it, even one that fails", async () => {
  let refuse: (why: string) => void = () => undefined;
  vi.mocked(invoke).mockReturnValueOnce(new Promise((_, reject) => (refuse = reject)));

  const choice = api.choose({ kind: "goal", value: "nx" });
  const click = api.launchApp("A1");
  await new Promise((resolve) => setTimeout(resolve));
  expect(invoke).toHaveBeenCalledTimes(1);

  refuse("bad choice");
  await expect(choice).rejects.toBe("bad choice");
  await click;
  expect(invoke).toHaveBeenLastCalledWith("launch_app", { id: "A1" });
});
