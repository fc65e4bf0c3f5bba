import { DAY_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { fromWall } from "../../core/local-time.ts";

/** From `since`, up to but not including `until`. */
export interface Span {
  readonly since: number;
  readonly until: number;
}

const ALL_TIME: Span = { since: 0, until: Number.MAX_SAFE_INTEGER };

const MOMENT =
  /^(?:[a-z]{3} )?(?<day>\d{4}-\d\d-\d\d)(?:[T ](?<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?<offset>Z|[+-]\d\d:\d\d)?)?$/i;

/** Reads two times as they were typed. An end that is left out is open. */
export function spanOf(typed: { since?: string; until?: string }, timezone: string): Span {
  const since = typed.since ? momentOf(typed.since, timezone) : ALL_TIME.since;
  const until = typed.until ? momentOf(typed.until, timezone, "end") : ALL_TIME.until;
  if (since >= until) throw new Refusal("`since` must be earlier than `until`.");
  return { since, until };
}

/** A time without an offset is in `timezone`. A day alone stands for its start or its end. */
export function momentOf(typed: string, timezone: string, edge: "start" | "end" = "start"): number {
  const { day = "", time, offset } = MOMENT.exec(typed.trim())?.groups ?? {};
  const at = Date.parse(`${day}T${time ?? "00:00"}${offset?.toUpperCase() ?? "Z"}`);
  // Date.parse takes 30 February for 2 March.
  if (Number.isNaN(at) || !new Date(day).toISOString().startsWith(day))
    throw new Refusal(`${JSON.stringify(typed)} is no time. Write it like 2026-03-08 or 2026-03-08 14:30.`);
  if (offset) return at;

  return fromWall(at + (!time && edge === "end" ? DAY_MS : 0), timezone);
}
