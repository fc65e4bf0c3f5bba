import type { Feature } from "../../feature.ts";

export const tokens: Feature = {
  cli: async (program) => (await import("./cli.ts")).addTokenCommands(program),
  open: async () => ({
    routes: async (deps) => (await import("./routes.ts")).tokenRoutes(deps),
    endpoints: async ({ identify, context, runtime, callerTurns }) => [
      (await import("./mcp-endpoint.ts")).mcpEndpoint(identify, {
        context,
        tools: runtime.tools,
        callerTurns,
      }),
    ],
  }),
};
