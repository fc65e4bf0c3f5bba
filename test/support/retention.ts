import { expect, vi } from "vitest";
import { storeOf } from "./privacy.ts";

/** Waits for the end of the sweep that `cause` starts. */
export async function swept(team, cause: () => unknown) {
  const ended = vi.spyOn(Object.getPrototypeOf(storeOf(team)), "emptyLog");
  await cause();
  await expect.poll(() => ended.mock.calls.length).toBe(1);
  ended.mockRestore();
}
