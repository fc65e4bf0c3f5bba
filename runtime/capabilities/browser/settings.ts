import type { Clock } from "../../core/clock.ts";
import type { Resolver } from "../web/route.ts";
import type { WebSettings } from "../web/settings.ts";

export interface BrowserSettings {
  /** A path, or a name on PATH. Without it, the usual names are tried. */
  readonly command?: string;
  /** Chromium's own sandbox, which it cannot have as root. */
  readonly sandbox: boolean;
  readonly idleMinutes: number;
  readonly maxOpen: number;
}

export interface BrowserDeps {
  readonly clock: Clock;
  /** The host's PATH. */
  readonly path: string;
  readonly resolver?: Resolver;
  settings(): { readonly browser: BrowserSettings; readonly web: WebSettings; readonly timezone: string };
}
