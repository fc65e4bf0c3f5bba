import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/sequencer.ts";

/** These fake timers, which would stop those that Foyer's libraries share, so they have processes of their own. */
const CHANNELS = ["test/channels/**/*.test.ts"];

/** A file that mocks a module has to load everything anew. */
const MOCKING = ["test/runtime/documents/images.test.ts"];

/** They need llama.cpp and Ollama, so they have a command of their own. */
const SERVERS = ["test/servers/*.test.ts"];

const common = {
  // Files share a process, which loads Foyer once.
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
  testTimeout: 60_000,
  hookTimeout: 30_000,
  expect: { poll: { interval: 5, timeout: 10_000 } },
};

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
          ...common,
          name: "whole",
          include: ["test/**/*.test.ts"],
          exclude: [...CHANNELS, ...MOCKING, ...SERVERS, "**/node_modules/**"],
        },
      },
      { test: { ...common, name: "parts", include: CHANNELS } },
      { test: { ...common, name: "mocking", include: MOCKING, isolate: true } },
      { test: { ...common, name: "servers", include: SERVERS, isolate: true } },
    ],
  },
});
