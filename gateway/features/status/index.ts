import type { Feature } from "../../feature.ts";

export const status: Feature = {
  cli: async (program) => (await import("./cli.ts")).addStatusCommands(program),
  open: async ({ context, runtime, status }) => ({
    commands: [(await import("./commands.ts")).statusCommand(context, runtime.waits, status)],
    routes: async (deps) => [
      ...(await import("./routes.ts")).statusRoutes(deps),
      ...(await import("./capability-routes.ts")).capabilityRoutes(deps),
    ],
  }),
};
