/** How often someone's schedules may call a model before an owner is asked. */

import { isDeepStrictEqual } from "node:util";
import { DAY_MS } from "../../core/clock.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import { callsModel } from "./definition.ts";
import type { ScheduleDeps } from "./deps.ts";
import type { ScheduleDraft } from "./drafts.ts";
import { say } from "./phrases.ts";
import { nextAfter, type Timing } from "./time/timing.ts";

const MAX_RUNS_PER_DAY = 100;

export const FREQUENT: PermissionRequest = {
  scope: "schedules.write",
  resource: `more than ${MAX_RUNS_PER_DAY} model calls a day`,
  alwaysAsk: true,
  warning: say`With this one, their schedules would call a model more than ${MAX_RUNS_PER_DAY} times a day.`,
};

/** Paused ones count, since resuming asks nobody. An edit that leaves the times alone adds nothing. */
export function isTooFrequent(
  { id, definition, authorId }: ScheduleDraft,
  { schedules, clock }: ScheduleDeps,
): boolean {
  if (!callsModel(definition.job)) return false;
  const theirs = schedules
    .ofAuthor(authorId)
    .filter(({ state, job }) => state !== "finished" && callsModel(job));
  if (theirs.some((one) => one.id === id && isDeepStrictEqual(one.timing, definition.timing))) return false;

  let runs = 0;
  return [definition, ...theirs.filter((one) => one.id !== id)].some(({ timing }) => {
    runs += timing ? runsPerDay(timing, clock.now()) : 0;
    return runs > MAX_RUNS_PER_DAY;
  });
}

/** On a day on which it runs at all, counted no further than the limit. The first such day may be half over. */
function runsPerDay(timing: Timing, now: number): number {
  let next = nextAfter(timing, now);
  function countDay(): number {
    const end = (next ?? 0) + DAY_MS;
    let runs = 0;
    for (; next !== undefined && next < end && runs <= MAX_RUNS_PER_DAY; runs++)
      next = nextAfter(timing, next);
    return runs;
  }
  return Math.max(countDay(), countDay());
}
