import type { Capability, CapabilityDeps } from "../capability.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import { webFetch } from "./fetch.ts";
import { webSearch } from "./search.ts";
import type { WebSettings } from "./settings.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly web: WebSettings;
  }
}

export const scopes = ["web.fetch", "web.search"];

export function open({ settings }: CapabilityDeps, worker: DocumentWorker): Capability {
  return { tools: [webFetch(() => settings().web, worker), webSearch(() => settings().web)] };
}
