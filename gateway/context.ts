import type { Clock } from "../runtime/core/clock.ts";
import type { Repositories } from "../runtime/core/repositories.ts";
import type { LiveConfig } from "./config/live.ts";
import type { Log } from "./log.ts";
import type { Owners } from "./owners.ts";

/** What every part of the gateway is handed. */
export interface GatewayContext {
  readonly repos: Repositories;
  readonly config: LiveConfig;
  readonly owners: Owners;
  readonly clock: Clock;
  readonly log: Log;
}
