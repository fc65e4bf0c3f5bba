import type { Feature } from "../../feature.ts";

export const permissions: Feature = {
  cli: async (program) => (await import("./cli.ts")).addPermissionCommands(program),
  open: async ({ basics, desk, herald, admission }) => ({
    commands: (await import("./commands.ts")).decisionCommands(basics, desk, herald, admission),
    routes: async (parts) => [
      ...(await import("./approvals.ts")).approvalRoutes(parts),
      ...(await import("./rules.ts")).ruleRoutes(parts),
      ...(await import("./audit.ts")).auditRoutes(parts),
      ...(await import("./usage.ts")).usageRoutes(parts),
    ],
  }),
};
