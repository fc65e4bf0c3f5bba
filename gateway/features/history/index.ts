import type { Feature } from "../../feature.ts";
import { importsFromChat } from "./background.ts";

export const history: Feature = {
  cli: async (program) => (await import("./cli.ts")).addImportCommand(program),
  open: async (deps) => ({
    ...importsFromChat(deps),
    routes: async (api) => (await import("./routes.ts")).historyRoutes(api),
  }),
};
