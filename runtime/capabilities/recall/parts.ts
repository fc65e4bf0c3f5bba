import type { Clock } from "../../core/clock.ts";
import type { Records } from "../../core/records.ts";
import type { Settings } from "../../core/settings.ts";
import type { Platforms } from "../capability.ts";
export interface RecallParts {
  readonly records: Records;
  readonly platforms: Platforms;
  readonly clock: Clock;
  settings(): Pick<Settings, "timezone">;
}
