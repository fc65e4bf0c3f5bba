import type { LocalizedText } from "../../core/language/phrase.ts";
import { halt } from "./controls.ts";
import type { ScheduleDeps } from "./deps.ts";
import { backlogOf, nextAfter } from "./time/timing.ts";

/**
 * Skips the schedules that were running or due in a restored backup, and gives their number. One that recurs goes on
 * from its next time. One that had a single time is paused, for its author to decide.
 */
export function skipSchedules(reason: LocalizedText, deps: ScheduleDeps): number {
  const { schedules, runs, clock } = deps;
  const skipped = new Set<number>();
  for (const { id, scheduleId } of runs.open()) {
    runs.end(id, "failed", String(reason));
    schedules.setBusy(scheduleId, false);
    skipped.add(scheduleId);
  }
  for (const { id, timing, nextAt } of schedules.due(-1)) {
    if (!timing || nextAt === null) continue;
    runs.addMissed(id, nextAt, backlogOf(timing, nextAt, clock.now()).earlier + 1, String(reason));
    schedules.plan(id, nextAfter(timing, clock.now()));
    skipped.add(id);
  }
  for (const schedule of [...skipped].map((id) => schedules.get(id))) {
    if (schedule.state === "finished" && !schedule.isOneOff) halt(schedule, reason, deps);
  }
  return skipped.size;
}
