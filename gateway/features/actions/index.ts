import type { Feature } from "../../feature.ts";

export const actions: Feature = {
  config: async () => (await import("./config.ts")).actionsSection,
  open: async ({ context }) => ({ commands: (await import("./commands.ts")).actionCommands(context) }),
};
