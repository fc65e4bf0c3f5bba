import { expect, test } from "vitest";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { openTeam } from "../support/team.ts";

/** Foyer is back, has missed "first", cannot read that chat's history, and is told "second". */
async function comeBack() {
  const team = await openTeam(startSlack);
  const { platform, member: from } = team;
  await team.ask({ from, text: "before" });
  await team.stop();
  platform.say({ from, text: "first" });

  const history = { isFailing: true, reads: 0 };
  platform.onCall = (method, { channel }) => {
    if (method !== "conversations.history" || channel !== platform.direct(from)) return undefined;
    history.reads++;
    return history.isFailing ? { status: 500 } : undefined;
  };
  await team.start();
  await expect.poll(() => team.clock.isWaiting(SECOND_MS)).toBe(true);
  platform.say({ from, text: "second" });
  await team.clock.hurry(() => history.reads >= 3);
  return {
    team,
    history,
    heard: () =>
      team
        .direct(from)
        .join()
        .match(/first|second/g) ?? [],
  };
}

test("a live message does not overtake a missed one because a read of the history failed", async () => {
  const { team, history, heard } = await comeBack();
  history.isFailing = false;
  await team.skipWaits(() => heard().length === 2);
  expect(heard()).toEqual(["first", "second"]);
});

test("nor because Foyer was stopped while it waited", async () => {
  const { team, history, heard } = await comeBack();
  await team.stop();
  history.isFailing = false;
  await team.start();
  await expect.poll(heard).toEqual(["first", "second"]);
});

test("a history that keeps failing holds it back only for a while", async () => {
  const { team, heard } = await comeBack();
  await team.skipWaits(() => heard().length > 0);
  expect(heard()).toEqual(["second"]);
});
