import type { Capability, CapabilityDeps } from "../capability.ts";
import { webFetch } from "./fetch.ts";
import { webSearch } from "./search.ts";
import type { WebSettings } from "./settings.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly web: WebSettings;
  }
}

export const scopes = ["web.fetch", "web.search"];

export function open({ settings }: CapabilityDeps): Capability {
  return { tools: [webFetch(() => settings().web), webSearch(() => settings().web)] };
}
