import type { Scopes } from "../../core/tools/tool.ts";
import type { Capability, CapabilityDeps } from "../capability.ts";
import { actionsContext, actionTool } from "./actions.ts";
import type { ActionSettings } from "./params.ts";
import { say } from "./phrases.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly actions: readonly ActionSettings[];
  }
}

export const scopes: Scopes = {
  "action.*": (request) =>
    request
      ? say`running ${`${request.scope.slice("action.".length)} ${request.resource}`.trim()}`
      : say`running an action`,
};

export function open({ settings, gate, clock, path }: CapabilityDeps): Capability {
  return {
    configuredTools: () => settings().actions.map((action) => actionTool(action, { clock, path })),
    context: actionsContext(() => settings().actions, gate),
  };
}
