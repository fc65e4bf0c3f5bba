import type { Feature } from "../../feature.ts";

export const history: Feature = {
  cli: async (program) => (await import("./cli.ts")).addImportCommand(program),
  open: async () => ({ routes: async (deps) => (await import("./routes.ts")).historyRoutes(deps) }),
};
