import type { Feature } from "../../feature.ts";

export const shell: Feature = {
  config: async () => (await import("./config.ts")).shellSection,
  checks: async (patient) => (await import("./checks.ts")).sandboxChecks(patient),
};
