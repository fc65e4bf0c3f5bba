import type { Feature } from "../../feature.ts";

export const apps: Feature = {
  config: async () => (await import("./config.ts")).appsSection,
  open: async (deps) => (await import("./service.ts")).openApps(deps),
};
