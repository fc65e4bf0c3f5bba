import type { Scopes } from "../../core/tools/tool.ts";
import type { Capability, CapabilityDeps } from "../capability.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import { webFetch } from "./fetch.ts";
import { KnownLinks } from "./links.ts";
import { say } from "./phrases.ts";
import { webSearch } from "./search.ts";
import type { WebSettings } from "./settings.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly web: WebSettings;
  }
}

export const scopes: Scopes = {
  "web.fetch": (request) => (request ? say`reading ${request.resource}` : say`reading a web page`),
  "web.open": () => say`reading a web page`,
  "web.search": () => say`searching the web`,
};

export function open({ settings, repos }: CapabilityDeps, worker: DocumentWorker): Capability {
  const links = new KnownLinks(repos);
  return { tools: [webFetch(() => settings().web, worker, links), webSearch(() => settings().web, links)] };
}
