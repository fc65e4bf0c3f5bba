import type { Feature } from "../../feature.ts";

export const browser: Feature = {
  config: async () => (await import("./config.ts")).browserSection,
  checks: async (subject) => (await import("./checks.ts")).browserChecks(subject),
  open: async () => ({ routes: async (deps) => (await import("./routes.ts")).browserRoutes(deps) }),
};
