import type { Feature } from "../../feature.ts";

export const files: Feature = {
  open: async ({ runtime }) => ({
    commands: [(await import("./commands.ts")).undoCommand(runtime)],
    routes: async (parts) => [
      ...(await import("./download.ts")).downloadRoutes(parts),
      ...(await import("./browsing.ts")).fileBrowsingRoutes(parts),
      ...(await import("./changes.ts")).fileChangeRoutes(parts),
    ],
  }),
};
