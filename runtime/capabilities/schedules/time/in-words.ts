import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { joined, type LocalizedText, mapText } from "../../../core/language/phrase.ts";
import { localTime } from "../../../core/local-time.ts";
import { say } from "../phrases.ts";
import { cronOf, type Timing } from "./timing.ts";

const DAYS = [
  say`Sunday`,
  say`Monday`,
  say`Tuesday`,
  say`Wednesday`,
  say`Thursday`,
  say`Friday`,
  say`Saturday`,
];
const CHINESE_DAYS = { Sun: "日", Mon: "一", Tue: "二", Wed: "三", Thu: "四", Fri: "五", Sat: "六" };
const PLAIN_CRON =
  /^(?<minute>\d+) (?<hours>\d+(?:,\d+)*) (?<day>\*|\d+) \* (?<weekdays>\*|1-5|[0-7](?:,[0-7])*)$/;

/** Such as "every weekday at 09:00 (Europe/Berlin)". */
export function timingInWords(timing: Timing): LocalizedText {
  const { timezone } = timing;
  if ("everyMs" in timing) return intervalInWords(timing.everyMs);
  const rule = "at" in timing ? say`once, on ${momentInWords(timing.at, timezone)}` : cronInWords(timing);
  return say`${rule} (${timezone})`;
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

function inSeries(parts: readonly LocalizedText[]): LocalizedText {
  return mapText(joined(parts, { en: ", ", zh: "、" }), (text) => text.replace(/, (?!.*, )/, " and "));
}
