import type { Feature } from "../../feature.ts";

export const companion: Feature = {
  cli: async (program) => (await import("./cli.ts")).addDeviceCommands(program),
  open: async ({ context }) => ({
    commands: [(await import("./commands.ts")).openCommand(context)],
    routes: async (deps) => (await import("./routes.ts")).deviceRoutes(deps),
    endpoints: async () => [
      (await import("./page.ts")).companionPage(context),
      (await import("./sign-in.ts")).signInEndpoint(context),
    ],
  }),
};
