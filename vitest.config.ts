import { defineConfig } from "vitest/config";

/** These fake no timer and no module, so their files can share a process, and load Foyer once. */
const SHARING = ["test/{gateway,conformance,formatters,desktop-lite}/**/*.test.ts"];

/** They need llama.cpp and Ollama, so they have a command of their own. */
const SERVERS = ["test/servers/*.test.ts"];

const limits = {
  testTimeout: 60_000,
  hookTimeout: 30_000,
  expect: { poll: { interval: 5, timeout: 10_000 } },
};

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // The tests mostly wait for sockets and processes, so no core is set aside for the runner.
    maxWorkers: "100%",
    // It warns that it keeps its data in memory, and that it would like a newer Node.
    onConsoleLog: (text) => !text.startsWith("oidc-provider"),
    projects: [
      { test: { ...limits, name: "whole", include: SHARING, isolate: false } },
      {
        test: { ...limits, name: "parts", include: ["test/**/*.test.ts"], exclude: [...SHARING, ...SERVERS] },
      },
      { test: { ...limits, name: "servers", include: SERVERS } },
    ],
  },
});
