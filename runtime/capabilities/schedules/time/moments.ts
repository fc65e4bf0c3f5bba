/** Single times as people type them, in English and Chinese. */

import type { Component, ParsedResult, ParsingReference } from "chrono-node";
import { Refusal } from "../../../core/errors.ts";
import { fromWall, toWall } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";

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
const CHINESE_ELAPSED = /[秒分钟鐘时時]之?以?[后後内內]$/;
const LATE_IN_THE_DAY = /night|evening|noon|[中下]午|晚/i;
/** No zone changes its clocks near this, so what is counted from it is not off by an hour. */
const CALM_DAY = Date.UTC(2024, 5, 10, 12);
/** Until its end, the year has four digits in every zone. */
const MAX_YEAR = 9998;

export async function findMoment(
  text: string,
  timezone: string,
  now: number,
): Promise<Found<number> | undefined> {
  const result = await firstIn(text, onHostClock(toWall(now, timezone)));
  if (!result || (result.start.get("year") ?? 0) > MAX_YEAR) return undefined;
  const { start } = result;
  const rest = without(text, result);

  if (start.tags().has("result/relativeDateAndTime") || CHINESE_ELAPSED.test(result.text)) {
    const counted = (await firstIn(text, onHostClock(CALM_DAY))) ?? result;
    return { value: now + wallOf(counted) - CALM_DAY, rest };
  }
  if (start.isCertain("timezoneOffset") && start.isCertain("hour")) {
    const fromNow =
      (await firstIn(text, { instant: new Date(now), timezone: start.get("timezoneOffset") ?? 0 })) ?? result;
    return { value: fromNow.start.date().getTime(), rest };
  }

  const hasTime =
    start.isCertain("hour") || start.tags().has("result/relativeDate") || LATE_IN_THE_DAY.test(result.text);
  const wall = hasTime ? wallOf(result) : new Date(wallOf(result)).setUTCHours(MORNING.hour, 0, 0, 0);
  return { value: fromWall(wall, timezone), rest };
}

/** Only at the start of the text, since what follows may speak of times too. */
export async function leadingTimeOfDay(text: string): Promise<Found<TimeOfDay> | undefined> {
  const result = await firstIn(text, onHostClock(CALM_DAY));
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

/** chrono's Chinese parsers reckon in the host's zone, so they get a date that reads there as the wall clock does. */
function onHostClock(wall: number): Date {
  return new Date(new Date(wall).toISOString().replace("Z", ""));
}

function wallOf({ start }: ParsedResult): number {
  const part = (name: Component): number => start.get(name) ?? 0;
  return Date.UTC(part("year"), part("month") - 1, part("day"), part("hour"), part("minute"), part("second"));
}

async function firstIn(text: string, reference: Date | ParsingReference): Promise<ParsedResult | undefined> {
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
