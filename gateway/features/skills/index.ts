import type { Feature } from "../../feature.ts";

export const skills: Feature = {
  cli: async (program) => (await import("./cli.ts")).addSkillCommands(program),
  open: async ({ runtime, context }) => ({
    commands: (await import("./commands.ts")).skillCommands(runtime),
    recover() {
      for (const { id } of context.config.current.workspaces) {
        try {
          runtime.skills.library.sweep(id);
        } catch (error) {
          context.owners.reportFault(error, "clearing away a skill that was half installed");
        }
      }
    },
    routes: async (deps) => (await import("./routes.ts")).skillRoutes(deps),
  }),
};
