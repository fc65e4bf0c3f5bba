import type { Feature } from "../../feature.ts";

export const browser: Feature = {
  config: async () => (await import("./config.ts")).browserSection,
  checks: async (patient) => (await import("./checks.ts")).browserChecks(patient),
  open: async () => ({ routes: async (parts) => (await import("./routes.ts")).browserRoutes(parts) }),
};
