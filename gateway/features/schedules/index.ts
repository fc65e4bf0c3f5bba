import type { Feature } from "../../feature.ts";

export const schedules: Feature = {
  config: async () => (await import("./config.ts")).triggersSection,
  cli: async (program, context) => (await import("./cli.ts")).addScheduleCommands(program, context),
  open: async ({ basics, runtime }) => ({
    commands: (await import("./commands.ts")).scheduleCommands(runtime),
    routes: async (parts) => (await import("./routes.ts")).scheduleRoutes(parts),
    endpoints: async () => [(await import("./webhooks.ts")).hookEntrance(basics, runtime.scheduling)],
  }),
};
