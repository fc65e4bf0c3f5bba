import { expect } from "vitest";
import type { FakePlatform } from "../fakes/platform.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { TestClock } from "./clock.ts";
import type { TeamOptions } from "./team.ts";
import { openWorkshop } from "./workshop.ts";

/** A Friday, 08:00 in Berlin. */
const START = Date.parse("2027-03-05T07:00:00Z");

/** A workshop whose clock starts at `START`, where Foyer listens in the group and everyone has a direct chat. */
export async function openOffice(
  config: object = {},
  options: TeamOptions = {},
  start: () => Promise<FakePlatform> = startTelegram,
) {
  const clock = new TestClock();
  clock.advance(START - Date.now());
  const team = await openWorkshop(config, { group: "listen", clock, ...options }, start);
  await team.ask({ from: team.member, text: "!new" });

  /** Waits until nothing is due, starting, running or on its way. */
  async function rested(): Promise<void> {
    const isResting = () => {
      const { schedules, runs } = team.gateway.runtime.scheduling;
      return (
        schedules.due(1).length === 0 && runs.open().every(({ state }) => state === "parked") && team.isIdle()
      );
    };
    await expect.poll(isResting).toBe(true);
  }

  return Object.assign(team, {
    rested,
    crew: team.group && team.address(team.group),

    async pass(ms: number) {
      clock.advance(ms);
      await rested();
    },

    async passTo(time: string) {
      clock.advance(Date.parse(time) - clock.now());
      await rested();
    },

    async runNow(id: number) {
      await team.api.call("runSchedule", { id });
      await rested();
    },

    runs: (id: number) => team.api.call("listScheduleRuns", { id }),
  });
}
