/** Single times as people type them, in English and Chinese. */
import type { ParsedResult } from "chrono-node";
import { Refusal } from "../../../core/errors.ts";
import { say } from "../../../core/language/phrase.ts";
import { fromWall, toWall } from "../../../core/local-time.ts";

/** Something that was read out of a text, and the text without it. */
export interface Found<T> {
  readonly value: T;
  readonly rest: string;
}

export interface TimeOfDay {
  readonly hour: number;
  readonly minute: number;
}

/** When a day is named and no time. */
export const MORNING: TimeOfDay = { hour: 9, minute: 0 };

const DAY_OR_MONTH = /(?<![\d/.-])(\d{1,2})[/.-](\d{1,2})(?![\d:]| ?[ap]m)/i;
const LATE_IN_THE_DAY = /night|evening|noon|[中下]午|晚/i;

export async function findMoment(
  text: string,
  timezone: string,
  now: number,
): Promise<Found<number> | undefined> {
  const result = await firstIn(text, toWall(now, timezone));
  if (!result) return undefined;
  const { start } = result;
  const rest = without(text, result);
  const wall = start.date().getTime();

  const isElapsedTime =
    start.tags().has("result/relativeDateAndTime") || /[秒分钟鐘时時]之?[以]?[后後内內]$/.test(result.text);
  if (isElapsedTime) return { value: now + wall - toWall(now, timezone), rest };
  if (start.isCertain("timezoneOffset") && start.isCertain("hour")) return { value: wall, rest };

  const hasTime =
    start.isCertain("hour") || start.tags().has("result/relativeDate") || LATE_IN_THE_DAY.test(result.text);
  return {
    value: fromWall(hasTime ? wall : new Date(wall).setUTCHours(MORNING.hour, 0, 0, 0), timezone),
    rest,
  };
}

/** Only at the start of the text, since what follows may speak of times too. */
export async function leadingTimeOfDay(text: string): Promise<Found<TimeOfDay> | undefined> {
  const result = await firstIn(text, 0);
  if (!result || !/^(at |in the )?$/i.test(text.slice(0, result.index)) || result.start.isCertain("weekday"))
    return undefined;
  const hour = result.start.get("hour") ?? 0;
  const isTime = result.start.isCertain("hour") || LATE_IN_THE_DAY.test(result.text);
  return isTime
    ? {
        value: { hour, minute: result.start.get("minute") ?? 0 },
        rest: text.slice(result.index + result.text.length).trim(),
      }
    : undefined;
}

/** chrono knows offsets and no zones, so it is given the clock on the wall as if that were UTC. */
async function firstIn(text: string, wall: number): Promise<ParsedResult | undefined> {
  const reference = { instant: new Date(wall), timezone: 0 };
  const locales = await Promise.all([import("chrono-node/en"), import("chrono-node/zh")]);
  const [result] = locales
    .flatMap(({ casual }) => casual.parse(text, reference, { forwardDate: true }))
    .sort((a, b) => a.index - b.index || b.text.length - a.text.length);
  if (result) refuseIfAmbiguous(result);
  return result;
}

function refuseIfAmbiguous({ text, start }: ParsedResult): void {
  const [, first, second] = (start.isCertain("month") && DAY_OR_MONTH.exec(text)?.map(Number)) || [];
  if (first && second && first !== second && Math.max(first, second) <= 12)
    throw new Refusal(
      say`“${text}” could be two different days. Write the month as a word, or the date as 2027-03-08.`,
    );

  // Hardly anyone means the small hours by "at 3", and "03:00" is plain.
  const hour = start.get("hour") ?? 0;
  const isBare = start.isCertain("hour") && !start.isCertain("meridiem") && !start.isCertain("second");
  if (isBare && hour >= 1 && hour <= 6 && !/0\d:\d\d/.test(text))
    throw new Refusal(say`“${text}” could be night or afternoon. Write 0${hour}:00 or ${hour + 12}:00.`);
}

function without(text: string, { index, text: found }: ParsedResult): string {
  return [text.slice(0, index).trimEnd(), text.slice(index + found.length).trimStart()].join(" ").trim();
}
