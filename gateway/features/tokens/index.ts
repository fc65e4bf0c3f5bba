import type { Feature } from "../../feature.ts";

export const tokens: Feature = {
  cli: async (program) => (await import("./cli.ts")).addTokenCommands(program),
  open: async () => ({
    routes: async (parts) => (await import("./routes.ts")).tokenRoutes(parts),
    endpoints: async ({ identify, basics, runtime, callerTurns }) => [
      (await import("./mcp-endpoint.ts")).mcpEntrance(identify, {
        basics,
        tools: runtime.tools,
        callerTurns,
      }),
    ],
  }),
};
