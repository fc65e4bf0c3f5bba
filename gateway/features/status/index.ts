import type { Feature } from "../../feature.ts";

export const status: Feature = {
  cli: async (program) => (await import("./cli.ts")).addStatusCommands(program),
  open: async ({ basics, status }) => ({
    commands: [(await import("./commands.ts")).statusCommand(basics, status)],
    routes: async (parts) => [
      ...(await import("./routes.ts")).statusRoutes(parts),
      ...(await import("./capability-routes.ts")).capabilityRoutes(parts),
    ],
  }),
};
