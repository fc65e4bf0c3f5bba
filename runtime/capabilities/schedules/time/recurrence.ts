import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { localDay } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";
import { CLAUSES, type Frequency, type Parts, tooUnusual, WORKDAYS } from "./clauses.ts";
import { findMoments, type Phrase } from "./moments.ts";
import { timesOf } from "./times-of-day.ts";
import { cronTiming, nextAfter, type Timing, WEEKDAYS } from "./timing.ts";

const ELAPSED_MS: Partial<Record<Frequency, number>> = {
  SECONDLY: SECOND_MS,
  MINUTELY: MINUTE_MS,
  HOURLY: HOUR_MS,
  DAILY: DAY_MS,
  WEEKLY: 7 * DAY_MS,
};
const MAX_INTERVAL = 366;
/** Of a long text, only this much at each end is searched. */
const SEARCHED_LENGTH = 500;
const GAP = /[ ,，]*/y;
/** Every phrase that repeats has one of these, so most sentences need no search. */
const MAY_REPEAT = /every|each|ly\b|days|weekends|month|once a|每|隔|工作日/i;

/** Each run of clauses in a sentence that says that something repeats. */
export function findRecurrences(text: string, timezone: string, now: number): Phrase<Timing>[] {
  const found: Phrase<Timing>[] = [];
  for (let start = MAY_REPEAT.test(text) ? 0 : text.length; start < text.length; start++) {
    if (start > SEARCHED_LENGTH) start = Math.max(start, text.length - SEARCHED_LENGTH);
    const { parts, end } = clausesAt(text, start);
    if (!parts.some(({ repeats }) => repeats)) continue;
    found.push({
      start,
      end,
      hasDay: true,
      hasTime: parts.some(
        ({ times, frequency = "DAILY" }) => times || (ELAPSED_MS[frequency] ?? DAY_MS) < DAY_MS,
      ),
      read: () => timingOf(parts.reduce(merged), timezone, now),
    });
    start = end - 1;
  }
  return found;
}

function clausesAt(text: string, start: number): { parts: Parts[]; end: number } {
  const parts: Parts[] = [];
  let end = start;
  for (let at = start, isMatched = true; isMatched; at = GAP.lastIndex) {
    isMatched = CLAUSES.some(([pattern, read]) => {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) return false;
      parts.push(read(...match.slice(1)));
      end = pattern.lastIndex;
      return true;
    });
    GAP.lastIndex = end;
    GAP.test(text);
  }
  return { parts, end };
}

/** "Every Monday at 9 and Friday at 10" says a thing twice, and is refused rather than read in part. */
function merged(one: Parts, other: Parts): Parts {
  const added = Object.entries(other).filter(([, value]) => value !== undefined);
  // "Every weekday morning" and "every morning on weekdays" are both weekly.
  const isWeekly =
    [one.frequency, other.frequency].sort().join() === "DAILY,WEEKLY" && !one.interval && !other.interval;
  for (const [key, value] of added) {
    const before = one[key as keyof Parts];
    if (before !== undefined && before !== value && !(key === "frequency" && isWeekly)) throw tooUnusual();
  }
  return { ...one, ...Object.fromEntries(added), ...(isWeekly && { frequency: "WEEKLY" }) };
}

async function timingOf(parts: Parts, timezone: string, now: number): Promise<Timing> {
  const { repeats: _, frequency = "WEEKLY", interval, ...details } = parts;
  const unitMs = ELAPSED_MS[frequency];
  const isPlain = Object.values(details).every((value) => value === undefined);
  if (interval === 0 || (interval ?? 1) * (unitMs ?? DAY_MS) > MAX_INTERVAL * DAY_MS)
    throw new Refusal(say`An interval is between a second and a year.`);
  if (unitMs && isPlain && (interval || unitMs < DAY_MS))
    return { everyMs: (interval ?? 1) * unitMs, from: now, timezone };
  if (unitMs && unitMs < DAY_MS)
    throw new Refusal(
      say`An interval of hours or minutes runs all the time. To limit it, give a cron expression, as in \`0 9-17 * * 1-5\`.`,
    );

  const times = timesOf(parts);
  const days = daysOf({ ...parts, frequency });
  const isBounded = parts.starting ?? parts.until ?? parts.lasts;
  const cron = (interval ?? 1) === 1 && !isBounded && cronOf(days, times);
  if (cron) return cronTiming(cron, timezone, now);

  // Intervals count from the first day that fits, so "every other Friday" begins on the coming one.
  const dayOf = async (typed: string): Promise<string> => {
    const [moment] = await findMoments(typed, timezone, now);
    const at = await moment?.read();
    if (at === undefined) throw new Refusal(say`There is no such day as “${typed}”.`);
    return localDay(at, timezone);
  };
  const starting = parts.starting && (await dayOf(parts.starting));
  const from = starting ?? localDay(now, timezone);
  const first = nextAfter(
    { rule: ruleOf(days), firstDay: from, times, timezone },
    starting ? Date.parse(from) - 2 * DAY_MS : now,
  );
  const firstDay = first === undefined ? from : localDay(first, timezone);
  const lastDay = parts.until ? await dayOf(parts.until) : parts.lasts && lastDayOf(firstDay, parts.lasts);
  const limits = {
    INTERVAL: interval === 1 ? undefined : interval,
    UNTIL: lastDay && `${lastDay.replaceAll("-", "")}T000000Z`,
  };
  const timing = { rule: ruleOf({ ...days, ...limits }), firstDay, times, timezone };
  if (nextAfter(timing, now) === undefined) throw new Refusal(say`That ends before it would first run.`);
  return timing;
}

/** The days, in the terms of RFC 5545. */
interface Days {
  readonly FREQ: Frequency;
  readonly BYMONTH?: number;
  readonly BYMONTHDAY?: readonly number[];
  readonly BYDAY?: readonly string[];
  readonly BYSETPOS?: readonly number[];
}

function daysOf(parts: Parts & { frequency: Frequency }): Days {
  const { frequency, interval = 1, weekdays, except, positions, monthDays, month } = parts;
  const isWeekly =
    frequency === "WEEKLY" ? weekdays : frequency === "DAILY" && interval === 1 && (weekdays ?? except);
  if (isWeekly && !positions && !monthDays) {
    const BYDAY = WEEKDAYS.filter((day) => (weekdays ?? WEEKDAYS).includes(day) && !except?.includes(day));
    if (BYDAY.length > 0) return { FREQ: "WEEKLY", BYDAY };
  }
  if (except) throw tooUnusual();
  if (frequency === "DAILY" && !weekdays && !monthDays) return { FREQ: frequency };
  if (frequency === "MONTHLY" && positions && !monthDays)
    return { FREQ: frequency, BYDAY: weekdays, BYSETPOS: positions };
  if (!monthDays || weekdays || frequency !== (month === undefined ? "MONTHLY" : "YEARLY"))
    throw tooUnusual();

  const longest = new Date(Date.UTC(2024, month ?? 1, 0)).getUTCDate();
  if ((month ?? 1) > 12 || month === 0 || monthDays.some((day) => day === 0 || day > longest))
    throw new Refusal(say`That names a day that never comes.`);
  // A month that is too short has it on its last day.
  const [latest = 0] = monthDays.toSorted((a, b) => b - a);
  if (latest <= 28 || (month !== undefined && month !== 2))
    return { FREQ: frequency, BYMONTH: month, BYMONTHDAY: monthDays };
  const earlier = [...new Set(monthDays.filter((day) => day !== latest))];
  if (earlier.some((day) => day > 27 || day < 0)) throw tooUnusual();
  const BYMONTHDAY = [...earlier.sort((a, b) => a - b), ...[28, 29, 30, 31].filter((day) => day <= latest)];
  return {
    FREQ: frequency,
    BYMONTH: month,
    BYMONTHDAY,
    BYSETPOS: [...earlier.map((_, index) => index + 1), -1],
  };
}

function ruleOf(fields: Days): string {
  return Object.entries(fields)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
    .join(";");
}

/** Where cron can say it, since that is what the API and the recipes show. */
function cronOf({ FREQ, BYMONTHDAY, BYDAY, BYSETPOS }: Days, times: readonly string[]): string | undefined {
  const [minute, otherMinute] = new Set(times.map((time) => Number(time.slice(3))));
  if (
    otherMinute !== undefined ||
    BYSETPOS ||
    FREQ === "YEARLY" ||
    (BYMONTHDAY && (BYMONTHDAY.length > 1 || BYMONTHDAY.includes(-1)))
  )
    return undefined;
  const numbers = BYDAY?.map((day) => WEEKDAYS.indexOf(day)).join();
  const weekdays = BYDAY?.join() === WORKDAYS.join() ? "1-5" : BYDAY?.length === 7 ? undefined : numbers;
  return `${minute} ${times.map((time) => Number(time.slice(0, 2)))} ${BYMONTHDAY ?? "*"} * ${weekdays ?? "*"}`;
}

function lastDayOf(firstDay: string, { count, unit }: NonNullable<Parts["lasts"]>): string {
  if (count > MAX_INTERVAL) throw tooUnusual();
  const end = new Date(firstDay);
  if (unit === "MONTHLY") end.setUTCMonth(end.getUTCMonth() + count);
  else end.setUTCDate(end.getUTCDate() + count * (unit === "WEEKLY" ? 7 : 1));
  return new Date(end.getTime() - DAY_MS).toISOString().slice(0, 10);
}
