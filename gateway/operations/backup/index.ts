import type { Feature } from "../../feature.ts";

export const backup: Feature = {
  config: async () => (await import("./config.ts")).backupsSection,
  cli: async (program, context) => (await import("./cli.ts")).addBackupCommands(program, context),
};
