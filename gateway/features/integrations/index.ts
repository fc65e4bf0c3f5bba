import type { Feature } from "../../feature.ts";

export const integrations: Feature = {
  config: async () => (await import("./config.ts")).mcpSection,
  async cli(program) {
    (await import("./cli.ts")).addIntegrationCommands(program);
    (await import("./connect-cli.ts")).addConnectCommand(program);
  },
  open: async (deps) => (await import("./service.ts")).openIntegrations(deps),
};
