import type { Feature } from "../../feature.ts";

export const service: Feature = {
  cli: async (program, context) => (await import("./cli.ts")).addServiceCommands(program, context),
};
