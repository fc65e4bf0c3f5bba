import type { Feature } from "../../feature.ts";

export const chats: Feature = {
  async cli(program) {
    (await import("./cli.ts")).addChatsCommands(program);
    (await import("./workspace-cli.ts")).addWorkspaceCommands(program);
  },
  open: async () => ({
    routes: async (parts) => [
      ...(await import("./routes.ts")).chatRoutes(parts),
      ...(await import("./folder-routes.ts")).folderRoutes(parts),
      ...(await import("./workspace-routes.ts")).workspaceRoutes(parts),
    ],
  }),
};
