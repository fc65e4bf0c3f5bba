import type { Feature } from "../../feature.ts";

export const conversations: Feature = {
  cli: async (program) => (await import("./cli.ts")).addChatCommand(program),
  open: async ({ basics, runtime }) => ({
    commands: (await import("./commands.ts")).turnCommands(basics, runtime.waits),
    routes: async (parts) => [
      ...(await import("./run.ts")).runRoutes(parts),
      ...(await import("./sessions.ts")).sessionRoutes(parts),
      ...(await import("./timeline.ts")).timelineRoutes(parts),
      ...(await import("./events.ts")).eventRoutes(parts),
    ],
  }),
};
