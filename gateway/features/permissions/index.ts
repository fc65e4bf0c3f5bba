import type { Feature } from "../../feature.ts";

export const permissions: Feature = {
  cli: async (program) => (await import("./cli.ts")).addPermissionCommands(program),
  open: async ({ context, approvalService, notifier, admission }) => ({
    commands: (await import("./commands.ts")).decisionCommands(context, approvalService, notifier, admission),
    routes: async (deps) => [
      ...(await import("./approvals.ts")).approvalRoutes(deps),
      ...(await import("./rules.ts")).ruleRoutes(deps),
      ...(await import("./audit.ts")).auditRoutes(deps),
      ...(await import("./usage.ts")).usageRoutes(deps),
    ],
  }),
};
