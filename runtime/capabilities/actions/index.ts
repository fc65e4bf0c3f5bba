import type { Capability, CapabilityDeps } from "../capability.ts";
import { actionsContext, actionTool } from "./actions.ts";
import type { ActionSettings } from "./params.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly actions: readonly ActionSettings[];
  }
}

export function open({ settings, gate, clock, path }: CapabilityDeps): Capability {
  return {
    configuredTools: () => settings().actions.map((action) => actionTool(action, { clock, path })),
    context: actionsContext(() => settings().actions, gate),
  };
}
