import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { zoneNamed } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";
import { momentInWords } from "./in-words.ts";
import { type Found, findMoment, leadingTimeOfDay, MORNING } from "./moments.ts";
import { cronTiming, type Timing } from "./timing.ts";

const CRON = /^(?:@\w+|[\d*][\d*,/-]*(?: +[\w*,/#?+-]+){3,6})$/;
const ZONE =
  /(?:\bin )?\(?\b((?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc)\/[\w/+-]+|UTC\b(?![+-]))\)?/;
/** A word like these, left over, would turn what was meant to recur into a single time. */
const RECURS = /\b(?:every|each)(?: other| second| \d+\w*)?$|^(?:every|each)\b|^每/i;

export function timezoneNamed(typed: string): string {
  const zone = zoneNamed(typed);
  if (!zone)
    throw new Refusal(say`There is no time zone “${typed}”. Name one as in Europe/Berlin or Asia/Shanghai.`);
  return zone;
}

/** A cron expression, or a time in words and nothing else. */
export async function readWhen(typed: string, timezone: string, now: number): Promise<Timing> {
  const text = typed.trim();
  if (
    CRON.test(text) &&
    text
      .split(/ +/)
      .slice(1, 2)
      .every((hour) => /^[\d*]/.test(hour)) &&
    !/[ap]m\b/i.test(text)
  )
    return cronTiming(text, timezone, now);
  const { value, rest } = await findWhen(text, timezone, now);
  if (/[\p{L}\p{N}]/u.test(rest.replace(/\b(?:at|on)\b/gi, "")))
    throw new Refusal(
      say`I did not understand “${rest}” in that time. For an unusual rule, give a cron expression.`,
    );
  return value;
}

/** The time in a sentence, which may name its own zone. */
export async function findWhen(sentence: string, usualZone: string, now: number): Promise<Found<Timing>> {
  const named = ZONE.exec(sentence)?.[1];
  const timezone = named ? timezoneNamed(named) : usualZone;
  const text = sentence.replace(ZONE, "").trim();

  const recurring = await findRecurrence(text);
  const moment =
    recurring && text.search(/every|每/i) <= 0 ? undefined : await findMoment(text, timezone, now);
  // In "tomorrow at 9 to say that we meet every day", the time is what comes first.
  const isOnce =
    moment && (!recurring || (text.endsWith(moment.rest) && /^(?:to|that|about) /i.test(moment.rest)));
  if (recurring && !isOnce) {
    const { value, rest } = recurring;
    return {
      value: "cron" in value ? cronTiming(value.cron, timezone, now) : { ...value, from: now, timezone },
      rest,
    };
  }

  if (!moment || RECURS.test(moment.rest)) {
    throw new Refusal(
      say`I could not read a time in that. Try “in 20 minutes”, “tomorrow at 9”, “8 March 14:00” or “every weekday at 9”.`,
    );
  }
  if (moment.value <= now)
    throw new Refusal(say`${momentInWords(moment.value, timezone)} (${timezone}) is in the past.`);
  return { value: { at: moment.value, timezone }, rest: moment.rest };
}

// "Every weekday at 9" and "每周一早上九点", which chrono does not read.

type Recurrence = { readonly cron: string } | { readonly everyMs: number };

const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const WEEKDAY = "(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?\\b";
const UNITS: readonly [RegExp, number][] = [
  [/^(s|秒)/i, SECOND_MS],
  [/^(m|分)/i, MINUTE_MS],
  [/^(h|小)/i, HOUR_MS],
  [/^(d|天)/i, DAY_MS],
  [/^(w|周)/i, 7 * DAY_MS],
];

const INTERVALS = [
  /\bevery (?<count>\d+) ?(?<unit>s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)\b/i,
  /\bevery (?<unit>minute|hour)\b/i,
  /^(?<unit>hour)ly\b/i,
  /每隔? ?(?<count>\d+) ?[个個]?(?<unit>秒|分[钟鐘]|小[时時]|天|周)/,
  /每[个個]?(?<unit>分[钟鐘]|小[时時])/,
];

/** Each gives the last three fields of a cron expression. */
const CALENDAR: readonly [RegExp, (found: string) => string][] = [
  [
    /\b(?:every (?:week|work|working |business )day|on weekdays)\b|^weekdays\b|每?[个個]?工作日/i,
    () => "* * 1-5",
  ],
  [/\bevery weekend\b|每[个個]?[周週]末/i, () => "* * 0,6"],
  [new RegExp(`\\bevery (?:week on )?${WEEKDAY}(?:(?:,? and |, ?| & )${WEEKDAY})*`, "i"), englishDays],
  [
    /每[个個]?(?:[周週]|星期|[礼禮]拜)[一二三四五六日天](?:[、和,，]?(?:[周週]|星期)?[一二三四五六日天](?![点點十]))*/,
    chineseDays,
  ],
  [/\b(?:every month|monthly) on the \d\d?(?:st|nd|rd|th)?\b|每[个個]?月 ?\d\d? ?[号號日]/i, dayOfMonth],
  [/\b(?:on )?the \d\d?(?:st|nd|rd|th) of every month\b/i, dayOfMonth],
  [/\bevery day\b|^daily\b|\bevery (?=morning|evening|night)|每[天日]|每(?=晚)/i, () => "* * *"],
];

/** Undefined when the text names nothing that recurs. */
async function findRecurrence(text: string): Promise<Found<Recurrence> | undefined> {
  for (const pattern of INTERVALS) {
    const found = pattern.exec(text);
    if (!found) continue;
    const { count = "1", unit = "" } = found.groups ?? {};
    const everyMs = Number(count) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? 0);
    if (everyMs === 0 || everyMs > 366 * DAY_MS)
      throw new Refusal(say`An interval is between a second and a year.`);
    return { value: { everyMs }, rest: text.replace(pattern, "").trim() };
  }

  for (const [pattern, days] of CALENDAR) {
    const found = pattern.exec(text);
    if (!found) continue;
    const before = text.slice(0, found.index).trim();
    const after = text.slice(found.index + found[0].length).replace(/^[\s,，]+/, "");
    const later = await leadingTimeOfDay(after.replace(/^晚(?!上)/, "晚上"));
    const earlier = later ? undefined : await leadingTimeOfDay(before);
    const { hour, minute } = (later ?? earlier)?.value ?? MORNING;
    const rest = [earlier?.rest ?? before, later?.rest ?? after.replace(/^morning\b/i, "")].join(" ").trim();
    return { value: { cron: `${minute} ${hour} ${days(found[0])}` }, rest };
  }
  return undefined;
}

function englishDays(found: string): string {
  return `* * ${WEEKDAYS.flatMap((name, number) => (found.toLowerCase().includes(name) ? number : [])).join()}`;
}

function chineseDays(found: string): string {
  const named = found.replaceAll("天", "日");
  return `* * ${[..."日一二三四五六"].flatMap((name, number) => (named.includes(name) ? number : [])).join()}`;
}

function dayOfMonth(found: string): string {
  return `${Number(/\d+/.exec(found)?.[0])} * *`;
}
