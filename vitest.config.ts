import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/sequencer.ts";

/** They need llama.cpp and Ollama, so they have a command of their own. */
const SERVERS = ["test/servers/*.test.ts"];

const limits = {
  testTimeout: 60_000,
  hookTimeout: 30_000,
  expect: { poll: { interval: 5, timeout: 10_000 } },
};

/** Files share a process, which loads Foyer once. So none may use `vi.mock`, or leave a global changed. */
const sharing = { isolate: false, restoreMocks: true, unstubEnvs: true };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts", "test/support/scratch.ts"],
    // The tests often wait for sockets and processes, so one more worker fills the gaps.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    // It warns that it keeps its data in memory, and that it would like a newer Node.
    onConsoleLog: (text) => !text.startsWith("oidc-provider"),
    projects: [
      {
        test: {
          ...limits,
          ...sharing,
          name: "whole",
          include: ["test/**/*.test.ts"],
          exclude: [...SERVERS, "**/node_modules/**"],
        },
      },
      { test: { ...limits, name: "servers", include: SERVERS } },
    ],
  },
});
