import type { Feature } from "../../feature.ts";

export const companion: Feature = {
  cli: async (program) => (await import("./cli.ts")).addDeviceCommands(program),
  open: async ({ basics }) => ({
    commands: [(await import("./commands.ts")).openCommand(basics)],
    routes: async (parts) => (await import("./routes.ts")).deviceRoutes(parts),
    endpoints: async () => [
      (await import("./page.ts")).companionPage(basics),
      (await import("./sign-in.ts")).signInEntrance(basics),
    ],
  }),
};
