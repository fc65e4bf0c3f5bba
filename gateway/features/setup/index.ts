import type { Feature } from "../../feature.ts";

export const setup: Feature = {
  cli: async (program, context) => (await import("./cli/command.ts")).addSetupCommand(program, context),
  open: async () => ({ routes: async (deps) => (await import("./routes/routes.ts")).setupRoutes(deps) }),
};
