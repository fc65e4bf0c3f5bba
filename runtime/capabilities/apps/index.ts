import type { Scopes } from "../../core/tools/tool.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Integrations } from "../integrations/integrations.ts";
import type { AppSettings } from "./app.ts";
import { Apps } from "./apps.ts";
import { say } from "./phrases.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly apps: readonly AppSettings[];
  }
}

export const scopes: Scopes = {
  "apps.open": () => say`opening an app`,
  "apps.write": () => say`building an app`,
  "apps.install": (request) =>
    request ? say`installing the app ${request.resource}` : say`installing an app`,
  "apps.allow": () => say`giving an app a permission`,
  "tasks.read": () => say`reading the task board`,
  "tasks.write": () => say`changing the task board`,
};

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
