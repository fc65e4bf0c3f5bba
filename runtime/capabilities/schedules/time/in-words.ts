import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { joined, type LocalizedText, mapText, sentences } from "../../../core/language/phrase.ts";
import { localTime } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";
import { type CalendarRule, cronOf, MONTHS, type Timing, WEEKDAYS } from "./timing.ts";

const DAYS = [
  say`Sunday`,
  say`Monday`,
  say`Tuesday`,
  say`Wednesday`,
  say`Thursday`,
  say`Friday`,
  say`Saturday`,
];
const POSITIONS = [say`first`, say`second`, say`third`, say`fourth`, say`fifth`, say`last`];
const CHINESE_DAYS = { Sun: "日", Mon: "一", Tue: "二", Wed: "三", Thu: "四", Fri: "五", Sat: "六" };
const PLAIN_CRON =
  /^(?<minute>\d+) (?<hours>\d+(?:,\d+)*) (?<day>\*|\d+) \* (?<weekdays>\*|1-5|[0-7](?:,[0-7])*)$/;

/** Such as "every weekday at 09:00 (Europe/Berlin)". */
export function timingInWords(timing: Timing): LocalizedText {
  const { timezone } = timing;
  if ("everyMs" in timing) return intervalInWords(timing.everyMs);
  if ("at" in timing) return say`${say`once, on ${momentInWords(timing.at, timezone)}`} (${timezone})`;
  return say`${"rule" in timing ? ruleInWords(timing) : cronInWords(timing)} (${timezone})`;
}

export function momentInWords(at: number, timezone: string): LocalizedText {
  const en = localTime(at, timezone);
  const [weekday, day, time] = en.split(" ");
  return { en, zh: `${day} 周${CHINESE_DAYS[weekday as keyof typeof CHINESE_DAYS]} ${time}` };
}

function intervalInWords(ms: number): LocalizedText {
  if (ms % DAY_MS === 0 && ms > DAY_MS) return say`every ${ms / DAY_MS} days`;
  if (ms % HOUR_MS === 0) return ms === HOUR_MS ? say`every hour` : say`every ${ms / HOUR_MS} hours`;
  if (ms % MINUTE_MS === 0)
    return ms === MINUTE_MS ? say`every minute` : say`every ${ms / MINUTE_MS} minutes`;
  return say`every ${ms / SECOND_MS} seconds`;
}

function cronInWords(timing: { cron: string; timezone: string }): LocalizedText {
  const { minute = "", hours, day, weekdays = "" } = PLAIN_CRON.exec(timing.cron)?.groups ?? {};
  if (!hours || (day !== "*" && weekdays !== "*")) {
    const described = (cronOf(timing).describe() ?? timing.cron).replace(/\.$/, "");
    return {
      en: described.replace(/^./, (first) => first.toLowerCase()),
      zh: `按 cron 表达式 \`${timing.cron}\``,
    };
  }

  const times = inSeries(
    hours.split(",").map((hour) => `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`),
  );
  if (day !== "*") return say`on day ${day ?? ""} of every month at ${times}`;
  if (weekdays === "*") return say`every day at ${times}`;
  if (weekdays === "1-5") return say`every weekday at ${times}`;
  return say`every ${inSeries(weekdays.split(",").map((number) => DAYS[Number(number) % 7] ?? ""))} at ${times}`;
}

/** The English can be read again as the same rule, which is how a recipe carries it. */
function ruleInWords({ rule, firstDay, times }: CalendarRule): LocalizedText {
  const fields = new URLSearchParams(rule.replaceAll(";", "&"));
  const listOf = (name: string): string[] => fields.get(name)?.split(",") ?? [];
  const [interval, month, until] = ["INTERVAL", "BYMONTH", "UNTIL"].map((name) => fields.get(name));
  const every =
    {
      DAILY: interval ? say`every ${interval} days` : say`every day`,
      WEEKLY: interval ? say`every ${interval} weeks` : say`every week`,
      MONTHLY: interval ? say`every ${interval} months` : say`every month`,
    }[String(fields.get("FREQ"))] ?? (interval ? say`every ${interval} years` : say`every year`);

  const [positions, weekdays] = [listOf("BYSETPOS"), listOf("BYDAY")];
  // A day that some months lack is written as the last of 28, 29 and so on.
  const monthDays = listOf("BYMONTHDAY").filter(
    (day, index, all) => positions.length === 0 || Number(day) < 28 || index === all.length - 1,
  );
  const names = inSeries(weekdays.map((day) => DAYS[WEEKDAYS.indexOf(day)] ?? ""));
  function days(): LocalizedText | undefined {
    const [day = ""] = monthDays;
    if (month) return { en: `on ${day} ${MONTHS[Number(month) - 1]}`, zh: `${month}月${day}日` };
    if (day === "-1") return say`on the last day`;
    if (day) return say`on day ${inSeries(monthDays)}`;
    if (positions.length === 0) return weekdays.length > 0 ? say`on ${names}` : undefined;
    const which = inSeries(
      positions.map((position) => POSITIONS.at(Number(position) - Number(position !== "-1")) ?? ""),
    );
    return say`on the ${which} ${weekdays.length > 1 ? say`weekday` : names}`;
  }
  const lastDay = until?.replace(/^(....)(..)(..).*/, "$1-$2-$3");
  return joined([
    say`${sentences(every, days())} at ${inSeries(times)}, starting ${firstDay}`,
    lastDay !== undefined && say`, until ${lastDay}`,
  ]);
}

function inSeries(parts: readonly LocalizedText[]): LocalizedText {
  return mapText(joined(parts, { en: ", ", zh: "、" }), (text) => text.replace(/, (?!.*, )/, " and "));
}
