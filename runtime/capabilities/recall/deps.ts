import type { Clock } from "../../core/clock.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { Settings } from "../../core/settings.ts";
import type { Platforms } from "../capability.ts";
export interface RecallDeps {
  readonly repos: Repositories;
  readonly platforms: Platforms;
  readonly clock: Clock;
  settings(): Pick<Settings, "timezone">;
}
