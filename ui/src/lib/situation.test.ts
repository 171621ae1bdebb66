import { invoke } from "@tauri-apps/api/core";
import { expect, test, vi } from "vitest";
import { noteSituation, whenSituationPasses } from "./situation";

vi.mock("@tauri-apps/api/core");
vi.useFakeTimers();

test("a failure outlasts a snapshot that lags, and goes with the next real change", async () => {
  const expire = vi.fn();
  noteSituation(1);
  vi.mocked(invoke).mockResolvedValueOnce(2);
  whenSituationPasses(expire);
  await vi.advanceTimersByTimeAsync(20);
  noteSituation(2);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(expire).not.toHaveBeenCalled();
  noteSituation(3);
  noteSituation(4);
  expect(expire).toHaveBeenCalledOnce();
});
