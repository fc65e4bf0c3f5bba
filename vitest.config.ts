import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // The tests mostly wait for sockets and processes, so no core is set aside for the runner.
    maxWorkers: "100%",
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { interval: 5, timeout: 10_000 } },
  },
});
