import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Integrations } from "../integrations/integrations.ts";
import type { AppSettings } from "./app.ts";
import { Apps } from "./apps.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly apps: readonly AppSettings[];
  }
}

export const scopes = ["apps.open", "apps.write", "apps.install", "apps.allow", "tasks.read", "tasks.write"];

export function open(deps: CapabilityDeps, integrations: Integrations): CapabilityWith<Apps> {
  const apps = new Apps({ ...deps, integrations });
  return {
    service: apps,
    tools: apps.tools,
    toolProvider: apps,
    context: apps.context,
    data: async () => ({ ...(await import("./data.ts")).appsData, afterErase: () => apps.context.clear() }),
  };
}
