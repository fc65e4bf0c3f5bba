import type { Feature } from "../../feature.ts";

export const shell: Feature = {
  config: async () => (await import("./config.ts")).shellSection,
  checks: async (subject) => (await import("./checks.ts")).sandboxChecks(subject),
};
