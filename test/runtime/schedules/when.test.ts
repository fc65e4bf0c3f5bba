import { expect, onTestFinished, test, vi } from "vitest";
import { timingInWords } from "../../../runtime/capabilities/schedules/time/in-words.ts";
import { backlogOf, upcoming } from "../../../runtime/capabilities/schedules/time/timing.ts";
import { findWhen, readWhen } from "../../../runtime/capabilities/schedules/time/when.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { localize } from "../../../runtime/core/language/phrase.ts";
import { READ, REFUSED, SENTENCES, SPLIT } from "./phrases.ts";

/** A Friday, 11:00 in Berlin, two days before the clocks go forward. */
const NOW = Date.parse("2026-03-27T10:00:00Z");
const ZONE = "Europe/Berlin";
const inWords = (timing) => String(timingInWords(timing)).replace(` (${ZONE})`, "").replace("once, on ", "");
const runs = async (cron: string, zone: string, from: string, count: number) =>
  upcoming(await readWhen(cron, zone, NOW), Date.parse(from), count).map((at) =>
    new Date(at).toISOString().slice(5, 16),
  );

test.each([
  ["in 20 minutes", "Fri 2026-03-27 11:20"],
  ["in 1h30m", "Fri 2026-03-27 12:30"],
  ["in 48 hours", "Sun 2026-03-29 12:00"],
  ["in 2 days", "Sun 2026-03-29 11:00"],
  ["tomorrow at 9", "Sat 2026-03-28 09:00"],
  ["tomorrow", "Sat 2026-03-28 09:00"],
  ["at 03:00", "Sat 2026-03-28 03:00"],
  ["3pm", "Fri 2026-03-27 15:00"],
  ["tonight", "Fri 2026-03-27 22:00"],
  ["monday 14:30", "Mon 2026-03-30 14:30"],
  ["8 April 2026 at 14:00", "Wed 2026-04-08 14:00"],
  ["25/12", "Fri 2026-12-25 09:00"],
  ["2026-04-03 02:15", "Fri 2026-04-03 02:15"],
  ["2026-04-03T10:00:00", "Fri 2026-04-03 10:00"],
  ["2026-04-03T10:00:00.000Z", "Fri 2026-04-03 12:00"],
  ["2026-04-03T04:00+08:00", "Thu 2026-04-02 22:00"],
  ["tomorrow 13:00 Pacific/Auckland", "Sat 2026-03-28 13:00 (Pacific/Auckland)"],
  ["2026-03-29 02:30", "Sun 2026-03-29 03:30"],
  ["9am EST", "Fri 2026-03-27 09:00 (America/New_York)"],
  ["10分钟后", "Fri 2026-03-27 11:10"],
  ["48小时后", "Sun 2026-03-29 12:00"],
  ["明天下午3点", "Sat 2026-03-28 15:00"],
  ["下周一早上九点半", "Mon 2026-03-30 09:30"],
  ["4月8日", "Wed 2026-04-08 09:00"],
  ["Every weekday at 9", "every weekday at 09:00"],
  ["daily at 13:00", "every day at 13:00"],
  ["at 7pm every day", "every day at 19:00"],
  ["every morning", "every day at 09:00"],
  ["every evening at 8", "every day at 20:00"],
  ["every mon, wed and friday at 5:30pm", "every Monday, Wednesday and Friday at 17:30"],
  ["every month on the 1st at noon", "on day 1 of every month at 12:00"],
  ["every 15 minutes", "every 15 minutes"],
  ["hourly", "every hour"],
  ["每天早上8点", "every day at 08:00"],
  ["每个工作日下午6点半", "every weekday at 18:30"],
  ["每周一、三九点", "every Monday and Wednesday at 09:00"],
  ["每月5号", "on day 5 of every month at 09:00"],
  ["每隔2小时", "every 2 hours"],
  ["0 9,17 * * 1-5", "every weekday at 09:00 and 17:00"],
  ["0 9 L * *", "at 09:00, on the last day of the month"],
  ["@daily", "at 00:00"],
])("“%s” is %s", async (typed, expected) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const hostZone of ["UTC", "America/Los_Angeles", "Pacific/Kiritimati", ZONE]) {
    vi.stubEnv("TZ", hostZone);
    expect(inWords(await readWhen(typed, ZONE, NOW)), `on a host in ${hostZone}`).toBe(expected);
  }
});

test.each([
  ["3/4 at 10:00", "two different days"],
  ["at 3", "night or afternoon"],
  ["every day at 5", "night or afternoon"],
  ["明天3点", "night or afternoon"],
  ["yesterday", "in the past"],
  ["today at 8am", "in the past"],
  ["2020-01-01T00:00:00Z", "in the past"],
  ["30 February", "could not read"],
  ["whenever", "could not read"],
  ["every 0 minutes", "between a second and a year"],
  ["61 * * * *", "Invalid value for minute"],
  ["0 9 * *", "no cron expression"],
  ["0 0 30 2 *", "never comes"],
  ["9am Europe/Atlantis", "no time zone"],
])("“%s” is refused: %s", async (typed, cause) => {
  await expect(readWhen(typed, ZONE, NOW)).rejects.toThrow(cause);
});

test.each([
  ["in 10 minutes to call Ann at 5", "Fri 2026-03-27 11:10", "to call Ann at 5"],
  ["water the plants tomorrow at 8am", "Sat 2026-03-28 08:00", "water the plants"],
  ["every friday to book Monday's room", "every Friday at 09:00", "to book Monday's room"],
  ["stretch every 2 hours", "every 2 hours", "stretch"],
  ["tomorrow at 9 to say that we meet every day", "Sat 2026-03-28 09:00", "to say that we meet every day"],
  ["明天下午3点开会", "Sat 2026-03-28 15:00", "开会"],
])("the time in “%s”", async (sentence, time, rest) => {
  const found = await findWhen(sentence, ZONE, NOW);
  expect([inWords(found.value), found.rest]).toEqual([time, rest]);
});

const firstRuns = (timing) =>
  upcoming(timing, NOW, 3)
    .map((at) => new Date(at).toLocaleString("sv", { timeZone: ZONE }).slice(0, 16).replace("2026-", ""))
    .join(", ");

test.each(READ)("“%s” runs at %s, and so do the words for it", async (typed, expected) => {
  const timing = await readWhen(typed, ZONE, NOW);
  expect(firstRuns(timing)).toBe(expected);
  if ("rule" in timing) expect(await readWhen(String(timingInWords(timing)), "UTC", NOW)).toEqual(timing);
  expect(await findWhen(`${typed} to stretch`, ZONE, NOW)).toEqual({ value: timing, rest: "to stretch" });
});

test.each(REFUSED)("“%s” is refused, alone and in a sentence: %s", async (typed, cause) => {
  await expect(readWhen(typed, ZONE, NOW)).rejects.toThrow(cause);
  await expect(findWhen(`${typed} to stretch`, ZONE, NOW)).rejects.toThrow(Refusal);
});

test.each(SENTENCES)("“%s” runs at %s", async (sentence, expected, rest) => {
  const found = await findWhen(sentence, ZONE, NOW);
  expect([firstRuns(found.value), found.rest]).toEqual([expected, rest]);
});

test.each(SPLIT)("“%s” is refused, and not read in part", async (sentence) => {
  await expect(findWhen(sentence, ZONE, NOW)).rejects.toThrow(/did not understand/);
});

test("a rule is said in Chinese too", async () => {
  const words = timingInWords(await readWhen("30 8 * * 1,4", "Asia/Shanghai", NOW));
  expect(localize(words, "zh")).toBe("每周一、周四 08:30（Asia/Shanghai）");
});

test("a time of day holds across daylight saving, and runs once when the clocks skip or repeat it", async () => {
  const zone = "America/New_York";
  expect(await runs("0 9 * * *", zone, "2026-03-07T00:00Z", 2)).toEqual(["03-07T14:00", "03-08T13:00"]);
  expect(await runs("30 2 * * *", zone, "2026-03-08T00:00Z", 2)).toEqual(["03-08T07:00", "03-09T06:30"]);
  expect(await runs("30 2,12 * * *", zone, "2026-03-08T00:00Z", 2)).toEqual(["03-08T07:00", "03-08T16:30"]);
  expect(await runs("30 1 * * *", zone, "2026-11-01T00:00Z", 2)).toEqual(["11-01T05:30", "11-02T06:30"]);
});

test("a year's backlog of a rule for every minute is not counted through", () => {
  const now = NOW + 365 * 86_400_000 + 30_000;
  expect(backlogOf({ cron: "* * * * *", timezone: ZONE }, NOW, now)).toEqual({
    latest: now - 30_000,
    earlier: 1000,
  });
});
