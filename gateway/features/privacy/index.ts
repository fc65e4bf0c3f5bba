import type { Feature } from "../../feature.ts";

export const privacy: Feature = {
  config: async () => (await import("./config.ts")).retentionSection,
  cli: async (program) => (await import("./cli.ts")).addPrivacyCommands(program),
  open: async () => ({ routes: async (deps) => (await import("./routes.ts")).privacyRoutes(deps) }),
};
