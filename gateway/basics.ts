import type { Clock } from "../runtime/core/clock.ts";
import type { Records } from "../runtime/core/records.ts";
import type { LiveConfig } from "./config/live.ts";
import type { Log } from "./log.ts";
import type { Owners } from "./owners.ts";

/** What every part of the gateway is handed. */
export interface Basics {
  readonly records: Records;
  readonly config: LiveConfig;
  readonly owners: Owners;
  readonly clock: Clock;
  readonly log: Log;
}
