import { Cron } from "croner";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { say } from "../phrases.ts";

export type Timing = { readonly timezone: string } & (
  | { readonly cron: string }
  /** Elapsed time, which takes no notice of daylight saving. The first occurrence is one interval after `from`. */
  | { readonly everyMs: number; readonly from: number }
  | { readonly at: number }
);

/** The occurrences that are due. */
export interface Backlog {
  readonly latest: number;
  /** How many came before the latest. */
  readonly earlier: number;
}

/** A schedule that runs every minute is not counted through a year of downtime. */
export const MAX_COUNTED = 1000;

/** The first occurrence after a time, if there is one. */
export function nextAfter(timing: Timing, after: number): number | undefined {
  if ("cron" in timing) return cronOf(timing).nextRun(new Date(after))?.getTime();
  if ("at" in timing) return timing.at > after ? timing.at : undefined;
  const passed = Math.max(0, Math.floor((after - timing.from) / timing.everyMs));
  return timing.from + (passed + 1) * timing.everyMs;
}

export function upcoming(timing: Timing, after: number, count: number): number[] {
  const times: number[] = [];
  while (times.length < count) {
    const next = nextAfter(timing, times.at(-1) ?? after);
    if (next === undefined) break;
    times.push(next);
  }
  return times;
}

/** From the occurrence at `first` up to now. */
export function backlogOf(timing: Timing, first: number, now: number): Backlog {
  if ("at" in timing) return { latest: first, earlier: 0 };
  if ("everyMs" in timing) {
    const earlier = Math.floor((now - first) / timing.everyMs);
    return { latest: first + earlier * timing.everyMs, earlier };
  }

  const cron = cronOf(timing);
  let latest = first;
  for (let earlier = 0; earlier < MAX_COUNTED; earlier++) {
    const next = cron.nextRun(new Date(latest))?.getTime();
    if (next === undefined || next > now) return { latest, earlier };
    latest = next;
  }
  return { latest: cron.previousRuns(1, new Date(now + 1))[0]?.getTime() ?? latest, earlier: MAX_COUNTED };
}

export function cronTiming(typed: string, timezone: string, now: number): Timing {
  const timing = { cron: typed.trim().replace(/\s+/g, " "), timezone };
  let first: number | undefined;
  try {
    // croner would take a text with a colon for a date.
    if (timing.cron.includes(":")) throw new Error("It has a colon");
    first = nextAfter(timing, now);
  } catch (error) {
    const cause = messageOf(error).replace(/^Cron\w*: |\.$/g, "");
    throw new Refusal(say`That is no cron expression: ${cause}. One such is \`0 9 * * 1-5\`.`);
  }
  if (first === undefined) throw new Refusal(say`That cron expression names a day that never comes.`);
  return timing;
}

/**
 * As in Vixie cron, a time of day that the clocks skip runs when they have jumped, and one that they repeat runs
 * once. What runs all through the day, by a wildcard in its minute or hour, just goes by the clock.
 */
export function cronOf({ cron, timezone }: { cron: string; timezone: string }): Cron {
  return new Cron(cron, { timezone, fixedTimeRule: "no-wildcard", sloppyRanges: true });
}
