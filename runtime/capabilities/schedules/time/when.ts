import { Refusal } from "../../../core/errors.ts";
import { zoneNamed } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";
import { momentInWords } from "./in-words.ts";
import { type Found, findMoment } from "./moments.ts";
import { findRecurrence } from "./recurrences.ts";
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
