/** The clauses of a time that repeats, in English and Chinese. Each gives parts of an RFC 5545 rule. */

import { Refusal } from "../../../core/errors.ts";
import { say } from "../phrases.ts";
import type { PartOfDay, TypedTime } from "./times-of-day.ts";
import { MONTHS, WEEKDAYS } from "./timing.ts";

export const WORKDAYS = WEEKDAYS.slice(1, 6);

export type Frequency = "SECONDLY" | "MINUTELY" | "HOURLY" | "DAILY" | "WEEKLY" | "MONTHLY" | "YEARLY";

export interface Parts {
  /** A clause has said that it repeats. */
  readonly repeats?: true;
  readonly frequency?: Frequency;
  readonly interval?: number;
  readonly weekdays?: readonly string[];
  /** Which of those weekdays in the month. -1 is the last. */
  readonly positions?: readonly number[];
  readonly monthDays?: readonly number[];
  readonly month?: number;
  readonly except?: readonly string[];
  readonly times?: readonly TypedTime[];
  readonly partOfDay?: PartOfDay;
  /** Dates, as they were typed. */
  readonly starting?: string;
  readonly until?: string;
  readonly lasts?: { readonly count: number; readonly unit: Frequency };
}

export type Clause = readonly [RegExp, (...groups: string[]) => Parts];

const UNITS: readonly [RegExp, Frequency][] = [
  [/^(?:s|秒)/i, "SECONDLY"],
  [/^(?:mo|月)/i, "MONTHLY"],
  [/^(?:m|分)/i, "MINUTELY"],
  [/^(?:h|小|钟)/i, "HOURLY"],
  [/^(?:d|n|天|日)/i, "DAILY"],
  [/^(?:w|[周週]|星|[礼禮])/i, "WEEKLY"],
];
const PARTS_OF_DAY: readonly [RegExp, PartOfDay][] = [
  [/凌晨|半夜/, "night"],
  [/morning|[早上]午|早/i, "morning"],
  [/中午/, "noon"],
  [/afternoon|下午|\d ?p/i, "afternoon"],
  [/evening|night|晚|夜/i, "evening"],
];

function unitOf(word: string): Frequency {
  return UNITS.find(([pattern]) => pattern.test(word))?.[1] ?? "YEARLY";
}

export function partOfDay(words: string): PartOfDay | undefined {
  return PARTS_OF_DAY.find(([pattern]) => pattern.test(words))?.[1];
}

/** The days from one to another, which may pass the week's end. */
function through(first: number, last: number): string[] {
  return Array.from(
    { length: ((last - first + 7) % 7) + 1 },
    (_, step) => WEEKDAYS[(first + step) % 7] ?? "",
  );
}

function numbersIn(text: string): number[] {
  return Array.from(text.matchAll(/\d+/g), ([digits]) => Number(digits));
}

// English.

const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const EVERY = "(?:every|each)";
const AND = "(?:,? and |, ?| ?[&/+] ?)";
const COUNT = `\\d+|${NUMBER_WORDS.join("|")}`;
const DAY = "(?:(?:sun|mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?s?(?![\\w'’]))";
/** "Monday to sun the plants" is no range. */
const RANGE = "(?: ?[-–] ?| (?:through|thru) |(?<!day) to | to (?=[a-z]+day))";
const DAYS = `${DAY}(?:(?:${RANGE}|${AND}(?:${EVERY} )?| )${DAY})*`;
const WORKDAY = "(?:week ?day|work(?:ing)? ?day|business day)";
const POSITION = `(?:${ORDINALS.join("|")}|last|[1-5](?:st|nd|rd|th))`;
const NTH = "\\d\\d?(?:st|nd|rd|th)";
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b";
const DATE = `(?:\\d{4}-\\d\\d-\\d\\d|(?:the )?\\d\\d?(?:st|nd|rd|th)? (?:of )?${MONTH}(?:,? \\d{4})?|${MONTH} \\d\\d?(?:st|nd|rd|th)?(?:,? \\d{4})?|today|tomorrow|(?:next |this )?${DAY})`;
const OF_MONTH = `( (?:of|in) (?:the|${EVERY}) month)?`;
const PART = "morning|afternoon|evening|night";
const HALF = " ?[ap]\\.?m\\.?|[ap]";
const PLAIN_TIME = `(?:noon|midday|midnight|\\d\\d?:\\d\\d(?:${HALF})?|\\d\\d?(?:\\.\\d\\d)?(?:${HALF}))`;
const ANY_TIME = `(?:${PLAIN_TIME}|\\d\\d?(?:\\.\\d\\d)?(?: o['’]?clock)?)`;
const IN_PART = `(?: in the (?:${PART})| at night)?`;
/** A number alone is a further time only where nothing else can be meant, unlike the 10 in "at 9, 10 push-ups". */
const LATER_TIME = `(?:at ${ANY_TIME}|${PLAIN_TIME}|${ANY_TIME}(?=$|[,:] | (?:to|that|about|and|on|in the|at night|every|each|daily|except|until|starting)\\b))`;

function countOf(word: string): number {
  return Number(word) || NUMBER_WORDS.indexOf(word.toLowerCase()) + 1;
}

function daysIn(text: string): string[] {
  if (/^weekend/i.test(text)) return ["SU", "SA"];
  if (new RegExp(`^${WORKDAY}`, "i").test(text)) return WORKDAYS;
  const numberOf = (name: string): number => WEEKDAYS.indexOf(name.slice(0, 2).toUpperCase());
  return [...text.matchAll(new RegExp(`\\b(${DAY})(?:${RANGE}(${DAY}))?`, "gi"))].flatMap(
    ([, first = "", last = first]) => through(numberOf(first), numberOf(last)),
  );
}

function timesIn(list: string): TypedTime[] {
  return Array.from(list.matchAll(new RegExp(`${ANY_TIME}(?!\\w)${IN_PART}`, "gi")), ([text]) => {
    const [hour = 12, minute = 0] = numbersIn(text);
    if (/^(?:noon|mid)/i.test(text))
      return { text, hour: /night/i.test(text) ? 0 : 12, minute, part: "clock" };
    const part = /\d ?a(?!t)/i.test(text) ? "am" : /^0\d/.test(text) ? "clock" : undefined;
    return { text, hour, minute, part: partOfDay(text) ?? part };
  });
}

/** "Of the month" says that it repeats, unless "every month" is left to another clause. */
function monthly(ofMonth: string | undefined, parts: Parts): Parts {
  return ofMonth ? { repeats: true, frequency: "MONTHLY", ...parts } : parts;
}

function onDate(day: string, month: string): Parts {
  const number =
    MONTHS.findIndex((name) => name.slice(0, 3).toLowerCase() === month.slice(0, 3).toLowerCase()) + 1;
  return { monthDays: [Number(day)], month: number };
}

const ENGLISH: readonly [string, Clause[1]][] = [
  [
    `(?:on )?(?:the |${EVERY} )?(${POSITION}(?:${AND}(?:the )?${POSITION})*) (${DAY}|${WORKDAY}|day)${OF_MONTH}`,
    (which, day, ofMonth) => {
      const positions = Array.from(which.matchAll(new RegExp(POSITION, "gi")), ([word]) =>
        /^last/i.test(word) ? -1 : Number.parseInt(word, 10) || ORDINALS.indexOf(word.toLowerCase()) + 1,
      );
      return monthly(
        ofMonth,
        /^day/i.test(day) ? { monthDays: positions } : { positions, weekdays: daysIn(day) },
      );
    },
  ],
  [`(?:at |on )?the end of ${EVERY} month`, () => ({ repeats: true, frequency: "MONTHLY", monthDays: [-1] })],
  [
    `(?:on )?the first of (?:the|${EVERY}) month`,
    () => ({ repeats: true, frequency: "MONTHLY", monthDays: [1] }),
  ],
  [
    `(?:(${EVERY}) |on )?(?:the )?(\\d\\d?)(?:st|nd|rd|th)? (?:of )?(${MONTH})`,
    (every, day, month) => ({ ...(every && { repeats: true, frequency: "YEARLY" }), ...onDate(day, month) }),
  ],
  [
    `(?:(${EVERY}) |on )?(${MONTH}) (\\d\\d?)(?:st|nd|rd|th)?(?!:)`,
    (every, month, day) => ({ ...(every && { repeats: true, frequency: "YEARLY" }), ...onDate(day, month) }),
  ],
  [
    `(?:on |${EVERY} )?(?:the )?(${NTH}(?:${AND}(?:the )?${NTH})*|day \\d\\d?(?:${AND}\\d\\d?)*)(?: day)?${OF_MONTH}(?<!${EVERY} day \\d\\d?)(?![:.]\\d| ?[ap]m)`,
    (days, ofMonth) => monthly(ofMonth, { monthDays: numbersIn(days) }),
  ],
  [
    `(?:${EVERY} (other )?|on alternate ())(${WORKDAY}|weekend|${DAYS})`,
    (other, alternate, days) => {
      const interval = other !== undefined || alternate !== undefined ? 2 : undefined;
      if (interval && new RegExp(WORKDAY, "i").test(days)) throw tooUnusual();
      return { repeats: true, frequency: "WEEKLY", interval, weekdays: daysIn(days) };
    },
  ],
  [`${EVERY} (${PART})`, (part) => ({ repeats: true, frequency: "DAILY", partOfDay: partOfDay(part) })],
  [`${EVERY} half(?: an)? hour`, () => ({ repeats: true, frequency: "MINUTELY", interval: 30 })],
  [`${EVERY} fortnight|fortnightly`, () => ({ repeats: true, frequency: "WEEKLY", interval: 2 })],
  [
    `${EVERY} ?(other |(?:${COUNT}) ?)?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?|years?)`,
    (count, unit) => ({
      repeats: true,
      frequency: unitOf(unit),
      interval:
        count === undefined
          ? undefined
          : /other/i.test(count)
            ? 2
            : /^0/.test(count)
              ? Number(count)
              : countOf(count.trim()),
    }),
  ],
  [
    "(?:once an? )(hour|day|week|month|year)|(hourly|daily|nightly|weekly|monthly|yearly|annually)",
    (unit, adverb) => ({
      repeats: true,
      frequency: unitOf(unit ?? adverb),
      partOfDay: partOfDay(adverb ?? ""),
    }),
  ],
  [`(?:except|but not|excluding|but)(?: on| for)? (weekends?|${DAYS})`, (days) => ({ except: daysIn(days) })],
  [
    `(?:on |from (?=${DAY}${RANGE}))?(${WORKDAY}s|weekends|${DAYS})`,
    (days) => ({ repeats: /days\b|weekends/i.test(days) || undefined, weekdays: daysIn(days) }),
  ],
  [
    `((?:(?:at |@ ?)${ANY_TIME}|${PLAIN_TIME})(?!\\w)${IN_PART}(?:${AND}${LATER_TIME}(?!\\w)${IN_PART})*)`,
    (list) => ({ times: timesIn(list) }),
  ],
  [`(?:in the |at (?=night))?(${PART})s?`, (part) => ({ partOfDay: partOfDay(part) })],
  [`(?:until|till|through|ending(?: on)?) (${DATE})`, (until) => ({ until })],
  [`(?:starting|beginning|from)(?: on| from)? (${DATE})`, (starting) => ({ starting })],
  [
    `for (?:the next )?(an?|${COUNT}) (days?|weeks?|months?)`,
    (count, unit) => ({ lasts: { count: countOf(count) || 1, unit: unitOf(unit) } }),
  ],
];

// Chinese.

export const ZH_NUMBER = "(?:\\d+|[零一二两兩三四五六七八九十]+)";
export const ZH_WEEK = "(?:[周週]|星期|[礼禮]拜)";
/** 每周一三点 is Monday at three, and 每周五十点 is Friday at ten. */
const ZH_LATER_DAY = "[一二三四五六日天](?![点點次]|十[一二]?(?<=二十.?)[点點])";
const ZH_DAYS = `${ZH_WEEK}[一二三四五六日天](?![次点點])(?:(?:[、和,，及与到至~-]?${ZH_WEEK}?)${ZH_LATER_DAY})*`;
export const ZH_PART = "凌晨|半夜|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|晚|早";
export const ZH_TIME = `(?:${ZH_PART})? ?(?:\\d\\d?[:：]\\d\\d|${ZH_NUMBER} ?[点點时](?:半|[一三]刻|[钟整]|${ZH_NUMBER}分|\\d\\d?|[零二三四五]?十[一二三四五六七八九]?)?)`;
const ZH_DATE = `(?:(?:\\d{4}年)?${ZH_NUMBER}月${ZH_NUMBER}[日号號]|\\d{4}-\\d\\d-\\d\\d|[今明]天|[下本这]?${ZH_WEEK}[一二三四五六日天])`;

function chineseNumber(text: string): number {
  if (/^\d/.test(text)) return Number(text);
  const digit = (character = ""): number =>
    Math.max("零一二三四五六七八九".indexOf(character.replace(/[两兩]/, "二")), 0);
  const [tens, ones] = text.split("十");
  return ones === undefined ? digit(text.at(-1)) : (digit(tens) || 1) * 10 + digit(ones);
}

export function chineseNumbers(text: string): number[] {
  return Array.from(text.matchAll(new RegExp(ZH_NUMBER, "g")), ([number]) => chineseNumber(number));
}

export function chineseDays(text: string): string[] {
  if (/末/.test(text)) return ["SU", "SA"];
  if (/工作日/.test(text)) return WORKDAYS;
  const numberOf = (name: string): number => "日一二三四五六".indexOf(name.replace("天", "日"));
  const days = text
    .replace(new RegExp(ZH_WEEK, "g"), "")
    .matchAll(/([一二三四五六日天])(?:[到至~-]([一二三四五六日天]))?/g);
  return [...days].flatMap(([, first = "", last = first]) => through(numberOf(first), numberOf(last)));
}

/** A time without a part of the day has that of the time before it, if it is later than that. */
export function chineseTimes(list: string): TypedTime[] {
  const times: TypedTime[] = [];
  for (const [text] of list.matchAll(new RegExp(ZH_TIME, "g"))) {
    const [hour = 0, minutes = 0] = chineseNumbers(text);
    const minute = /半$/.test(text) ? 30 : /刻/.test(text) ? minutes * 15 : minutes;
    const before = times.at(-1);
    const part =
      partOfDay(text) ??
      (/^ ?0\d/.test(text) ? "clock" : before && hour > before.hour && hour < 12 ? before.part : undefined);
    times.push({ text, hour, minute, part });
  }
  return times;
}

const CHINESE: readonly [string, Clause[1]][] = [
  [
    `每逢?[个個]?(${ZH_DAYS}|${ZH_WEEK}末|工作日)`,
    (days) => ({ repeats: true, frequency: "WEEKLY", weekdays: chineseDays(days) }),
  ],
  [
    `(?:每?隔一?|每两)(${ZH_DAYS})`,
    (days) => ({ repeats: true, frequency: "WEEKLY", interval: 2, weekdays: chineseDays(days) }),
  ],
  [`每隔?半[个個]?小[时時]`, () => ({ repeats: true, frequency: "MINUTELY", interval: 30 })],
  [
    `(?:每隔一|隔)[个個]?(天|${ZH_WEEK})`,
    (unit) => ({ repeats: true, frequency: unitOf(unit), interval: 2 }),
  ],
  [
    `每隔? ?(${ZH_NUMBER})? ?[个個]?(秒钟?|分[钟鐘]|小[时時]|钟头|天|日|${ZH_WEEK}|月|年)`,
    (count, unit) => ({
      repeats: true,
      frequency: unitOf(unit),
      interval: count === undefined ? undefined : chineseNumber(count),
    }),
  ],
  ["每(?=[早晚])", () => ({ repeats: true, frequency: "DAILY" })],
  [
    `除了?(${ZH_DAYS}|${ZH_WEEK}末)(?:[以之]?外)?|(${ZH_DAYS}|${ZH_WEEK}末)除外`,
    (one, other) => ({ except: chineseDays(one ?? other) }),
  ],
  [`从(${ZH_DATE})(?:开始|起)?|(${ZH_DATE})(?:开始|起(?!床))`, (one, other) => ({ starting: one ?? other })],
  [`(?:一?直到|截[至止]到?|到)(${ZH_DATE})(?:为?止)?`, (until) => ({ until })],
  [`的?(?:最后一[天日]|月?[底末])`, () => ({ monthDays: [-1] })],
  [`的?第一天`, () => ({ monthDays: [1] })],
  [
    `的?(?:第(${ZH_NUMBER})|最后一)[个個](${ZH_WEEK}[一二三四五六日天]|工作日)`,
    (which, day) => ({
      positions: [which === undefined ? -1 : chineseNumber(which)],
      weekdays: chineseDays(day),
    }),
  ],
  [
    `的?(${ZH_NUMBER})月(${ZH_NUMBER})[日号號]`,
    (month, day) => ({ month: chineseNumber(month), monthDays: [chineseNumber(day)] }),
  ],
  [
    `的?((?:${ZH_NUMBER} ?[日号號]?[、和,，及与])*${ZH_NUMBER} ?[日号號])`,
    (days) => ({ monthDays: chineseNumbers(days) }),
  ],
  [
    `的?(${ZH_DAYS}|工作日)`,
    (days) => ({ repeats: /工作日/.test(days) || undefined, weekdays: chineseDays(days) }),
  ],
  [`的?(${ZH_TIME}(?:[、和,，及与] ?${ZH_TIME})*)`, (list) => ({ times: chineseTimes(list) })],
  [`(${ZH_PART})(?![餐饭会报安])`, (part) => ({ partOfDay: partOfDay(part) })],
];

/** The first that matches at a place is taken. */
export const CLAUSES: readonly Clause[] = [
  ...ENGLISH.map(
    ([source, read]): Clause => [new RegExp(`(?<![a-z\\d])(?:${source})(?![a-z\\d'’]|-[a-z])`, "iy"), read],
  ),
  ...CHINESE.map(([source, read]): Clause => [new RegExp(source, "y"), read]),
];

export function tooUnusual(): Refusal {
  return new Refusal(
    say`I cannot tell which days that means. Try “every other Friday at 9” or “the last Friday of the month”, or give a cron expression.`,
  );
}
