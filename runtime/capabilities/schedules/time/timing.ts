import { createRequire } from "node:module";
import { Cron } from "croner";
import { DAY_MS } from "../../../core/clock.ts";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { fromWall, toWall } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";

/** What cron cannot say: an RFC 5545 rule that gives the days, and the times on each of them. */
export interface CalendarRule {
  /** Such as `FREQ=WEEKLY;INTERVAL=2;BYDAY=FR`. */
  readonly rule: string;
  /** Its intervals count from this day, as in 2027-01-08. */
  readonly firstDay: string;
  /** In order, each as in 09:30. */
  readonly times: readonly string[];
}

export type Timing = { readonly timezone: string } & (
  | { readonly cron: string }
  | CalendarRule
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

export const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
export const MONTHS =
  "January February March April May June July August September October November December".split(" ");

const load = createRequire(import.meta.url);

/** The first occurrence after a time, if there is one. */
export function nextAfter(timing: Timing, after: number): number | undefined {
  if ("cron" in timing) return cronOf(timing).nextRun(new Date(after))?.getTime();
  if ("rule" in timing) return nextByRule(timing, after);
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

  const cron = "cron" in timing ? cronOf(timing) : undefined;
  let latest = first;
  for (let earlier = 0; earlier < MAX_COUNTED; earlier++) {
    const next = cron ? cron.nextRun(new Date(latest))?.getTime() : nextAfter(timing, latest);
    if (next === undefined || next > now) return { latest, earlier };
    latest = next;
  }
  // A rule's runs are few enough to be gone through.
  const last = cron
    ? cron.previousRuns(1, new Date(now + 1))[0]?.getTime()
    : backlogOf(timing, latest, now).latest;
  return { latest: last ?? latest, earlier: MAX_COUNTED };
}

/** The library is asked for dates alone, so a rule's times follow daylight saving as single times do. */
function nextByRule(
  { rule, firstDay, times, timezone }: CalendarRule & Timing,
  after: number,
): number | undefined {
  // Most installations have no such rule, and never load it.
  const { RRuleTemporal }: typeof import("rrule-temporal") = load("rrule-temporal");
  const days = new RRuleTemporal({
    rruleString: `DTSTART:${firstDay.replaceAll("-", "")}T000000Z\nRRULE:${rule}`,
  });
  const yesterday = new Date(toWall(after, timezone) - DAY_MS);
  for (let day = days.next(yesterday); day; day = days.next(new Date(day.epochMilliseconds))) {
    const date = new Date(day.epochMilliseconds).toISOString().slice(0, 10);
    const later = times
      .map((time) => fromWall(Date.parse(`${date}T${time}Z`), timezone))
      .filter((at) => at > after);
    if (later.length > 0) return Math.min(...later);
  }
  return undefined;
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
