/** What can be done to a schedule without asking anything anew. Call each inside a write. */

import { Refusal } from "../../core/errors.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import { AUTHOR_GONE, refuseIfClockIsDoubted, refuseIfStranded } from "./checks.ts";
import type { ScheduleDeps } from "./deps.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import { say } from "./phrases.ts";
import { closeRunChat } from "./run-chat.ts";
import type { Schedule } from "./schedules.ts";
import { nextAfter } from "./time/timing.ts";

export function runNow({ id }: Schedule, { runs, schedules, clock }: ScheduleDeps): number {
  if (runs.open(id).length > 0)
    throw new Refusal(say`That schedule is running already, or waiting for an approval.`);
  schedules.setBusy(id, true);
  return runs.begin(id, clock.now());
}

export function pause({ id, state }: Schedule, { schedules }: ScheduleDeps): void {
  if (state === "finished") throw new Refusal(say`That schedule has no further runs.`);
  if (state === "active") schedules.pause(id);
}

/** What was due while it was paused is not made up for, unless that was its only time. */
export function resume(schedule: Schedule, deps: ScheduleDeps): void {
  const { id, timing, state } = schedule;
  const { schedules, clock } = deps;
  if (state !== "paused" || !timing) return;
  refuseIfClockIsDoubted(deps);
  refuseIfStranded(id, schedule, deps);
  schedules.forgiveFailures(id);
  schedules.plan(id, "at" in timing ? timing.at : nextAfter(timing, clock.now()));
}

/** A run that is under way is cancelled. */
export function remove(schedule: Schedule, deps: ScheduleDeps): void {
  closeRunChat(schedule, deps);
  deps.schedules.remove(schedule.id);
}

/** Foyer's own decision, so its author is told. */
export function halt(schedule: Schedule, reason: LocalizedText, deps: ScheduleDeps): void {
  deps.schedules.pause(schedule.id, reason);
  const text = say`${titleOf(schedule, deps)} is paused. ${reason} \`!schedules resume ${schedule.id}\` starts it again.`;
  tellAuthor(schedule, text, deps);
}

export function haltAllOf(personId: number, deps: ScheduleDeps): void {
  for (const schedule of deps.schedules.ofAuthor(personId)) {
    if (schedule.state === "active" && schedule.timing) halt(schedule, AUTHOR_GONE, deps);
  }
}
