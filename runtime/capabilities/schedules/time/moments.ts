/** Single times as people type them, in English and Chinese. */

import type { Chrono, Component, ParsedResult, ParsingReference } from "chrono-node";
import { DAY_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { fromWall, toWall } from "../../../core/local-time.ts";
import { paced } from "../../../core/pacing.ts";
import { say } from "../phrases.ts";
import {
  chineseDays,
  chineseNumbers,
  chineseTimes,
  partOfDay,
  tooUnusual,
  ZH_NUMBER,
  ZH_PART,
  ZH_TIME,
  ZH_WEEK,
} from "./clauses.ts";
import { nightOrAfternoon, timesOf } from "./times-of-day.ts";
import { WEEKDAYS } from "./timing.ts";

/** Where a sentence speaks of a time. */
export interface Phrase<Value> {
  readonly start: number;
  readonly end: number;
  /** Without one of these, the rest of the sentence may have been meant to say it. */
  readonly hasDay: boolean;
  readonly hasTime: boolean;
  /** Throws a `Refusal` if it cannot be read. */
  read(): Promise<Value>;
}

/** When a day is named and no time. */
const MORNING_HOUR = 9;

const PART_OF_DAY = /morning|night|evening|noon/i;
const CHINESE_DAY = [
  "(?:今|明|大?[后後])[天日]|[今明][早晚]上?",
  `(?:下{1,2}|[本这這])?[个個]?${ZH_WEEK}[一二三四五六日天](?![点點次])`,
  `${ZH_NUMBER} ?[个個]?(?:天|${ZH_WEEK})[以之]?[后後]`,
  `(?:(?:\\d{4}年)?${ZH_NUMBER}月|(?:下{1,2}|[本这這])[个個]?月)?${ZH_NUMBER}[日号號]`,
].join("|");
const CHINESE_MOMENT = new RegExp(`(${CHINESE_DAY})?(?:的? ?(${ZH_TIME}|${ZH_PART}))?`, "g");
const DAY_OR_MONTH = /(?<![\d/.-])(\d{1,2})[/.-](\d{1,2})(?![\d:]| ?[ap]m)/i;
const CHINESE_ELAPSED = /[秒分钟鐘时時]之?以?[后後内內]$/;
const LATE_IN_THE_DAY = /night|evening|noon/i;
/** No zone changes its clocks near this, so what is counted from it is not off by an hour. */
const CALM_DAY = Date.UTC(2024, 5, 10, 12);
/** Until its end, the year has four digits in every zone. */
const MAX_YEAR = 9998;

/** Every single time that a text names, in order. */
export async function findMoments(text: string, timezone: string, now: number): Promise<Phrase<number>[]> {
  const results = await allIn(text, onHostClock(toWall(now, timezone)));
  const read = results
    .filter(
      ({ start, text }) =>
        (start.get("year") ?? 0) <= MAX_YEAR && (!/\p{sc=Han}/u.test(text) || CHINESE_ELAPSED.test(text)),
    )
    .map((result) => {
      const { index, start, text: found } = result;
      const isElapsed = start.tags().has("result/relativeDateAndTime") || CHINESE_ELAPSED.test(found);
      return {
        start: index,
        end: index + found.length,
        hasDay: isElapsed || start.isCertain("day") || start.isCertain("weekday"),
        hasTime: isElapsed || start.isCertain("hour") || PART_OF_DAY.test(found),
        read: () => momentOf(result, isElapsed, timezone, now),
      };
    });
  return [...read, ...chineseMoments(text, timezone, now)].sort((a, b) => a.start - b.start || b.end - a.end);
}

/** chrono misreads 今晚12点 and 下周日, so of Chinese it gets only spans such as 10分钟后. */
function chineseMoments(text: string, timezone: string, now: number): Phrase<number>[] {
  return [...text.matchAll(CHINESE_MOMENT)].flatMap(({ 0: found, 1: day = "", 2: time = "", index }) => {
    if (!found || (!day && !/[点點时]|[早晚午晨]./.test(time))) return [];
    async function read(): Promise<number> {
      const today = toWall(now, timezone) - (toWall(now, timezone) % DAY_MS);
      const times = chineseTimes(time);
      const [clock = ""] = timesOf({
        times: times.length > 0 ? times : undefined,
        partOfDay: partOfDay(day + time),
      });
      const isPastMidnight = partOfDay(day + time) === "evening" && clock < "05";
      const sinceMidnight = Date.parse(`1970-01-01T${clock}Z`) + (isPastMidnight ? DAY_MS : 0);
      const candidates = chineseDates(day, today).map((date) => fromWall(date + sinceMidnight, timezone));
      const at = candidates.find((candidate) => candidate > now) ?? candidates[0];
      if (at === undefined) throw new Refusal(say`There is no such day as “${day}”.`);
      return at;
    }
    return {
      start: index,
      end: index + found.length,
      hasDay: day !== "",
      hasTime: time !== "" || /[早晚]/.test(day),
      read,
    };
  });
}

/** The days that could be meant, in order, as midnights on the wall clock. The first that is still to come counts. */
function chineseDates(day: string, today: number): number[] {
  const after = (...days: number[]): number[] => days.map((count) => today + count * DAY_MS);
  const date = new Date(today);
  const [weekday] =
    new RegExp(`${ZH_WEEK}.$`).test(day) && !/[后後]$/.test(day) ? chineseDays(day.slice(-1)) : [];
  const ahead = day.split("下").length - 1;
  const numbers = chineseNumbers(day);
  if (!day) return after(0, 1);
  if (weekday) {
    // The week begins on Monday.
    const distance = ((WEEKDAYS.indexOf(weekday) + 6) % 7) - ((date.getUTCDay() + 6) % 7);
    return /^[下本这這]/.test(day) ? after(distance + 7 * ahead) : after(distance, distance + 7);
  }
  if (/^[今明后後大]/.test(day)) return after("今明后大".indexOf(day.charAt(0).replace("後", "后")));
  if (/[后後]$/.test(day)) return after((numbers[0] ?? 0) * (/天/.test(day) ? 1 : 7));

  const [dayOfMonth = 0, month, year] = numbers.toReversed();
  const [thisYear, thisMonth] = [date.getUTCFullYear(), date.getUTCMonth()];
  const months =
    month === undefined
      ? (/月/.test(day) ? [ahead] : [0, 1, 2]).map((later) => [thisYear, thisMonth + later])
      : (year === undefined ? [thisYear, thisYear + 1] : [year]).map((inYear) => [inYear, month - 1]);
  return months
    .map(([inYear = 0, inMonth]) => Date.UTC(inYear, inMonth, dayOfMonth))
    .filter(
      (midnight) => new Date(midnight).getUTCDate() === dayOfMonth && (month ?? 1) <= 12 && month !== 0,
    );
}

async function momentOf(
  result: ParsedResult,
  isElapsed: boolean,
  timezone: string,
  now: number,
): Promise<number> {
  const { start, text } = result;
  if (isElapsed && !result.end) {
    const [counted = result] = await allIn(text, onHostClock(CALM_DAY));
    return now + wallOf(counted) - CALM_DAY;
  }
  refuseIfAmbiguous(result);
  if (start.isCertain("timezoneOffset") && start.isCertain("hour")) {
    const [fromNow = result] = await allIn(text, {
      instant: new Date(now),
      timezone: start.get("timezoneOffset") ?? 0,
    });
    return fromNow.start.date().getTime();
  }
  const hasTime =
    start.isCertain("hour") || start.tags().has("result/relativeDate") || LATE_IN_THE_DAY.test(text);
  return fromWall(
    hasTime ? wallOf(result) : new Date(wallOf(result)).setUTCHours(MORNING_HOUR, 0, 0, 0),
    timezone,
  );
}

/** chrono's Chinese parsers reckon in the host's zone, so they get a date that reads there as the wall clock does. */
function onHostClock(wall: number): Date {
  return new Date(new Date(wall).toISOString().replace("Z", ""));
}

function wallOf({ start }: ParsedResult): number {
  const part = (name: Component): number => start.get(name) ?? 0;
  return Date.UTC(part("year"), part("month") - 1, part("day"), part("hour"), part("minute"), part("second"));
}

let loading: Promise<Chrono[]> | undefined;

/** Compiling all of chrono's patterns at once would hold up the chats, so each has its first uses here. */
async function loadReaders(): Promise<Chrono[]> {
  const [en, zh] = await Promise.all([import("chrono-node/en"), import("chrono-node/zh")]);
  for await (const parser of paced([...en.casual.parsers, ...zh.casual.parsers])) {
    const alone = new en.Chrono({ parsers: [parser], refiners: [] });
    // V8 compiles a pattern again at its second use, and for a text that is not Latin-1.
    for await (const text of paced(["at", "at", "点"])) alone.parse(text);
  }
  return [en.casual, zh.casual];
}

async function allIn(text: string, reference: Date | ParsingReference): Promise<ParsedResult[]> {
  loading ??= loadReaders();
  return (await loading)
    .flatMap((reader) => reader.parse(text, reference, { forwardDate: true }))
    .sort((a, b) => a.index - b.index || b.text.length - a.text.length);
}

function refuseIfAmbiguous({ text, start, end }: ParsedResult): void {
  if (end) throw new Refusal(say`“${text}” is a span of time. Give the one time at which it should run.`);
  // chrono would move “last Friday” into the future, and has its own idea of when a week ends.
  if (/\b(?:last|end|start|beginning|weekend)\b/i.test(text)) throw tooUnusual();
  // chrono takes "tonight at 12" for noon, and "midnight tomorrow" is either end of that day.
  const isSmallHours = start.isCertain("hour") && (start.get("hour") ?? 0) % 12 < 5;
  const hasDay = start.isCertain("day") || start.isCertain("weekday");
  if (/night/i.test(text) && isSmallHours && hasDay && !/^(?:at )?midnight$/i.test(text))
    throw eitherDay(text);
  const [, first, second] = (start.isCertain("month") && DAY_OR_MONTH.exec(text)?.map(Number)) || [];
  if (first && second && first !== second && Math.max(first, second) <= 12) throw eitherDay(text);

  // Hardly anyone means the small hours by "at 3", and "03:00" is plain.
  const hour = start.get("hour") ?? 0;
  const isBare = start.isCertain("hour") && !start.isCertain("meridiem") && !start.isCertain("second");
  if (isBare && hour >= 1 && hour <= 6 && !/0\d:\d\d/.test(text)) throw nightOrAfternoon(text, hour);
}

function eitherDay(text: string): Refusal {
  return new Refusal(
    say`“${text}” could be two different days. Write the month as a word, or the date as 2027-03-08.`,
  );
}
