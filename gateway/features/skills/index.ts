import type { Feature } from "../../feature.ts";

export const skills: Feature = {
  cli: async (program) => (await import("./cli.ts")).addSkillCommands(program),
  open: async ({ runtime }) => ({
    commands: (await import("./commands.ts")).skillCommands(runtime),
    routes: async (deps) => (await import("./routes.ts")).skillRoutes(deps),
  }),
};
