import type { Feature } from "../../feature.ts";

export const schedules: Feature = {
  config: async () => (await import("./config.ts")).triggersSection,
  cli: async (program, context) => (await import("./cli.ts")).addScheduleCommands(program, context),
  open: async ({ context, runtime }) => ({
    commands: (await import("./commands.ts")).scheduleCommands(runtime),
    routes: async (deps) => (await import("./routes.ts")).scheduleRoutes(deps),
    endpoints: async () => [(await import("./webhooks.ts")).webhookEndpoint(context, runtime.scheduling)],
  }),
};
