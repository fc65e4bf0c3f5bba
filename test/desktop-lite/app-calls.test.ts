import { getEventListeners } from "node:events";
import { QueryClient } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { Calls } from "../../desktop-lite/ui/screens/apps/calls.ts";

test("a surface's call that had to be followed leaves no listener behind", async () => {
  const result = { content: [] };
  const client = {
    call: async (route: string) => ({ id: 1, result: route === "getAppCall" ? result : null }),
  };
  const { signal } = new AbortController();
  const calls = new Calls(client, { queries: new QueryClient() }, { name: "slow" }, signal);
  expect(await calls.make("tool")).toEqual(result);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});
