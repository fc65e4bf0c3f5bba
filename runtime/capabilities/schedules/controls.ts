/** What can be done to a schedule without asking anything anew. Call each inside a write. */

import { Refusal } from "../../core/errors.ts";
import type { Words } from "../../core/language/phrase.ts";
import { AUTHOR_GONE, refuseIfClockIsDoubted, refuseIfStranded } from "./checks.ts";
import { vacate } from "./housing.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import type { ScheduleParts } from "./parts.ts";
import { say } from "./phrases.ts";
import type { Schedule } from "./schedules.ts";
import { nextAfter } from "./time/timing.ts";

export function runNow({ id }: Schedule, { runs, schedules, clock }: ScheduleParts): number {
  if (runs.open(id).length > 0)
    throw new Refusal(say`That schedule is running already, or waiting for an approval.`);
  schedules.setBusy(id, true);
  return runs.begin(id, clock.now());
}

export function pause({ id, state }: Schedule, { schedules }: ScheduleParts): void {
  if (state === "finished") throw new Refusal(say`That schedule has no further runs.`);
  if (state === "active") schedules.pause(id);
}

/** What was due while it was paused is not made up for, unless that was its only time. */
export function resume(schedule: Schedule, parts: ScheduleParts): void {
  const { id, timing, state } = schedule;
  const { schedules, clock } = parts;
  if (state !== "paused" || !timing) return;
  refuseIfClockIsDoubted(parts);
  refuseIfStranded(id, schedule, parts);
  schedules.forgiveFailures(id);
  schedules.plan(id, "at" in timing ? timing.at : nextAfter(timing, clock.now()));
}

/** A run that is under way is cancelled. */
export function remove(schedule: Schedule, parts: ScheduleParts): void {
  vacate(schedule, parts);
  parts.schedules.remove(schedule.id);
}

/** Foyer's own decision, so its author is told. */
export function halt(schedule: Schedule, reason: Words, parts: ScheduleParts): void {
  parts.schedules.pause(schedule.id, reason);
  const text = say`${titleOf(schedule, parts)} is paused. ${reason} \`!schedules resume ${schedule.id}\` starts it again.`;
  tellAuthor(schedule, text, parts);
}

export function haltAllOf(personId: number, parts: ScheduleParts): void {
  for (const schedule of parts.schedules.ofAuthor(personId)) {
    if (schedule.state === "active" && schedule.timing) halt(schedule, AUTHOR_GONE, parts);
  }
}
