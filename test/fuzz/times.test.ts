import fc from "fast-check";
import { expect, test } from "vitest";
import { upcoming } from "../../runtime/capabilities/schedules/time/timing.ts";
import { findWhen, readWhen } from "../../runtime/capabilities/schedules/time/when.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const zones = fc.constantFrom(
  "UTC",
  "Europe/Berlin",
  "Asia/Shanghai",
  "America/St_Johns",
  "Australia/Lord_Howe",
);
const nows = fc
  .integer({ min: Date.UTC(2026, 0) / 1000, max: Date.UTC(2030, 0) / 1000 })
  .map((seconds) => seconds * 1000);

const ENGLISH =
  "in at on every the of next last tomorrow tonight noon weekday month monday March minutes hours days years pm UTC Europe/Berlin Asia/Nowhere";
const NUMBERS =
  "0 1 9 13 31 31st 60 2027 99999999 99999999999999999999 9:30 24:00 3/4 2027-02-30 0001-01-01 9999-12-31 1.5 -1 +14:00";
const spaced = (words: string) => words.split(" ").map((word) => `${word} `);
const sentences = fc.oneof(
  textOf(spaced(`${ENGLISH} ${NUMBERS}`), 5),
  fc
    .tuple(
      fc.constantFrom("in ", "every ", "every month on the "),
      textOf(spaced(NUMBERS), 1),
      textOf(spaced(ENGLISH), 2),
    )
    .map((parts) => parts.join("")),
  textOf(
    "每 天 周 一 日 月 号 个 工作日 明天 早上 晚 九 十 点 半 分钟 小时 年 后 0 3 32 99999999999".split(" "),
    6,
  ),
  textOf(spaced("* * * * 0 1 31 60 */0 */5 1-5 5-1 L 5#2 ? , @daily mon"), 7),
);

test("any words give a refusal, or times that lie ahead and can be shown", async () => {
  await fc.assert(
    fc.asyncProperty(sentences, zones, nows, async (sentence, zone, now) => {
      const timing = await readWhen(sentence, zone, now).catch(
        (error) => void expect(error).toBeInstanceOf(Refusal),
      );
      if (!timing) return;
      const times = upcoming(timing, now, 3);
      expect(times.length).toBeGreaterThan(0);
      for (const [index, time] of times.entries())
        expect(new Date(time).getTime()).toBeGreaterThan(times[index - 1] ?? now);
    }),
    { ...fuzzing(1000), examples: [["9999-12-31 13", "Australia/Lord_Howe", Date.UTC(2026, 0)]] },
  );
});

test("a span of time is exact in any zone and season, and leaves the rest of the sentence", async () => {
  const units = fc.constantFrom(
    ["in # minutes", 60_000],
    ["in # hours", 3_600_000],
    ["#分钟后", 60_000],
    ["#小时后", 3_600_000],
  );
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 999 }),
      units,
      zones,
      nows,
      async (count, [words, ms], timezone, now) => {
        expect(await findWhen(`${words.replace("#", count)} water the plants`, timezone, now)).toEqual({
          value: { at: now + count * ms, timezone },
          rest: "water the plants",
        });
      },
    ),
    fuzzing(200),
  );
});

test("a date and time that is typed is the one that the zone's clocks then show", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 120, max: 1_000_000 }),
      zones,
      nows,
      async (minutes, timeZone, now) => {
        const shown = (time: number) => new Date(time).toLocaleString("sv", { timeZone }).slice(0, 16);
        const typed = shown(now + minutes * 60_000);
        expect(shown((await readWhen(typed, timeZone, now)).at)).toBe(typed);
      },
    ),
    fuzzing(200),
  );
});
