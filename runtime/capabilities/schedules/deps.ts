import type { CapabilityDeps } from "../capability.ts";
import type { Runs } from "./runs.ts";
import type { Schedules } from "./schedules.ts";
export interface ScheduleDeps extends CapabilityDeps {
  readonly schedules: Schedules;
  readonly runs: Runs;
}
