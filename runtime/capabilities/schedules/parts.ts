import type { CapabilityDeps } from "../capability.ts";
import type { Runs } from "./runs.ts";
import type { Schedules } from "./schedules.ts";
export interface ScheduleParts extends CapabilityDeps {
  readonly schedules: Schedules;
  readonly runs: Runs;
}
