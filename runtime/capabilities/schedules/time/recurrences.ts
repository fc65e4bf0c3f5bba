/** "Every weekday at 9" and "每周一早上九点", which chrono does not read. */

import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { say } from "../phrases.ts";
import { type Found, leadingTimeOfDay, MORNING } from "./moments.ts";

export type Recurrence = { readonly cron: string } | { readonly everyMs: number };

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
export async function findRecurrence(text: string): Promise<Found<Recurrence> | undefined> {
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
