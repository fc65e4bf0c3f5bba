import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { TestClock } from "../support/clock.ts";
import { storeOf } from "../support/privacy.ts";
import { swept } from "../support/retention.ts";
import { openWorkshop, read } from "../support/workshop.ts";

const YEARS_MS = 730 * DAY_MS;

/** A team with records and a reminder for tomorrow, which has been running until `agoMs` before the real time. */
async function openUsed(agoMs = 0, start?) {
  const clock = new TestClock();
  clock.advance(-agoMs);
  const team = await openWorkshop({ retention: { messageDays: 300 } }, { clock }, start);
  await team.work({ from: team.member }, read("a.md"));
  await team.ask({ from: team.member, text: "!remind in 24 hours to stretch" });
  const count = (table: string) => storeOf(team).one(`SELECT count(*) AS count FROM ${table}`).count;
  return Object.assign(team, {
    rows: () => ["audit", "usage", "steps"].map(count),
    reminders: () => team.direct(team.member).filter((text) => text.endsWith("stretch")),
    // The notice of the outage may arrive before or after the clock's.
    told: (pattern: RegExp) =>
      expect
        .poll(() => team.direct(team.owner).findLast((text) => !text.includes("was away")))
        .toMatch(pattern),
    async restartAfter(ms: number) {
      await team.stop();
      clock.set(ms);
      await team.start();
    },
  });
}

test("a start with the clock two years ahead removes nothing and uses up no reminder", async () => {
  const team = await openUsed();
  const rows = team.rows();
  await team.restartAfter(YEARS_MS);
  await team.told(/clock says .* 730 days after Foyer last ran/);
  await team.restart();
  team.clock.advance(2 * HOUR_MS);
  await team.ask({ from: team.member, text: "!new" });
  expect([team.rows(), team.reminders()]).toEqual([rows, []]);
  expect(team.gateway.status().problems).toEqual([expect.stringContaining("schedules wait")]);
  expect((await team.ask({ from: team.member, text: "!remind in 1 hour to eat" })).text).toContain(
    "may be wrong",
  );

  team.clock.set(-YEARS_MS);
  await swept(team, () => team.clock.advance(MINUTE_MS));
  await team.told(/schedules run again/);
  expect([team.rows()[1], team.reminders(), team.gateway.status().problems]).toEqual([rows[1], [], []]);
  team.clock.advance(22 * HOUR_MS);
  await expect.poll(team.reminders).toEqual(["⏰ stretch"]);
});

test("nor does a clock that jumps while Foyer runs", async () => {
  const team = await openUsed();
  const rows = team.rows();
  team.clock.set(YEARS_MS);
  team.clock.advance(DAY_MS);
  await team.told(/730 days/);
  expect([team.rows(), team.reminders()]).toEqual([rows, []]);
});

test("a clock that a platform disagrees with is never believed", async () => {
  const team = await openUsed(0, startSlack);
  await team.restartAfter(30 * DAY_MS);
  team.clock.advance(10 * DAY_MS);
  await team.ask({ from: team.owner, text: "!new" });
  expect([team.reminders(), team.gateway.status().problems.length]).toEqual([[], 1]);
});

test("a machine that was off for weeks carries on by itself after a quarter of an hour", async () => {
  const team = await openUsed(21 * DAY_MS);
  await team.restartAfter(21 * DAY_MS);
  await team.told(/21 days after Foyer last ran/);
  expect(team.reminders()).toEqual([]);
  team.clock.advance(15 * MINUTE_MS);
  await expect.poll(team.reminders).toEqual([expect.stringContaining("Late")]);
});

test("one that was off for years carries on with the first message", async () => {
  const team = await openUsed(YEARS_MS);
  await team.restartAfter(YEARS_MS);
  await team.told(/730 days/);
  await team.tell({ from: team.owner, text: "!new" });
  await expect.poll(team.reminders).toHaveLength(1);
  await swept(team, () => team.clock.advance(MINUTE_MS));
  expect(team.rows()[1]).toBe(0);
});

test("a start in 1970, which the network then puts right, is no jump", async () => {
  const team = await openUsed();
  const ageMs = Date.now() - DAY_MS;
  await team.restartAfter(-ageMs);
  team.clock.set(ageMs);
  team.clock.advance(DAY_MS);
  await expect.poll(team.reminders).toHaveLength(1);
  expect(team.direct(team.owner).join()).not.toContain("clock");
});
