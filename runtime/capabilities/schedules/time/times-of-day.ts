import { Refusal } from "../../../core/errors.ts";
import { say } from "../phrases.ts";

export type PartOfDay = "night" | "morning" | "noon" | "afternoon" | "evening";

export interface TypedTime {
  readonly text: string;
  readonly hour: number;
  readonly minute: number;
  /** Undefined where the text does not say, and `clock` for a form such as 05:00. */
  readonly part: PartOfDay | "am" | "clock" | undefined;
}

/** The hour that a part of the day means by itself. */
const USUAL_HOURS = { night: 0, morning: 9, noon: 12, afternoon: 15, evening: 20 };

/** Each as in 09:30, in order. Throws a `Refusal` for one that could be either half of the day. */
export function timesOf({
  times,
  partOfDay,
}: {
  times?: readonly TypedTime[];
  partOfDay?: PartOfDay;
}): string[] {
  const usual: TypedTime = { text: "", hour: USUAL_HOURS[partOfDay ?? "morning"], minute: 0, part: "clock" };
  const all = (times ?? [usual]).map((time, index, list) => {
    const { text, hour, minute } = time;
    const part = time.part ?? partOfDay;
    if (hour > 23 || minute > 59) throw new Refusal(say`There is no such time as “${text.trim()}”.`);
    // In "at 8 and 10pm", the first could be either.
    const mayShare = list
      .slice(index + 1)
      .some((later) => later.part === "afternoon" && later.hour > hour && later.hour < 12);
    if (!part && hour >= 1 && (hour <= 6 || mayShare)) throw nightOrAfternoon(text.trim(), hour);
    const clock = hour > 12 || !part || part === "clock" ? hour : hourIn(part, hour);
    return `${String(clock).padStart(2, "0")}:${String(minute).padStart(2, "0")}`;
  });
  return [...new Set(all)].sort();
}

function hourIn(part: Exclude<TypedTime["part"], "clock" | undefined>, hour: number): number {
  if (part === "morning") return hour;
  if (part === "am") return hour % 12;
  if (part === "noon") return hour < 11 ? hour + 12 : hour;
  if (part === "afternoon") return (hour % 12) + 12;
  // "At 11 at night" is before midnight, and "at 2 at night" after it.
  const isBeforeMidnight = hour >= (part === "night" ? 9 : 5) && hour < 12;
  return isBeforeMidnight ? hour + 12 : hour % 12;
}

export function nightOrAfternoon(text: string, hour: number): Refusal {
  const early = String(hour).padStart(2, "0");
  return new Refusal(say`“${text}” could be night or afternoon. Write ${early}:00 or ${hour + 12}:00.`);
}
