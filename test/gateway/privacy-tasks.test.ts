import { expect, test } from "vitest";
import { DAY_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { columnsWith, storeOf, WORD } from "../support/privacy.ts";
import { swept } from "../support/retention.ts";
import { delegate, openTasks, plan, wait } from "../support/tasks.ts";
import { write } from "../support/workshop.ts";

async function erase(team, user) {
  await team.api.call("erasePerson", { who: team.address(user.id) });
  await team.settled();
}

test("erasing an asker takes their checklist, waits and helpers, and leaves what a colleague wrote", async () => {
  const team = await openTasks({}, {}, startSlack);
  const { id: thread } = await team.tell({ from: team.member, ...team.inGroup, text: `Study ${WORD}` });
  const first = await team.asked();
  await team.tell({ from: team.guest, chat: team.group, thread, text: "Mind the budget" });
  first.answer("Hm.");
  (await team.asked()).calls(plan({ [WORD]: "doing" }), delegate(`Read on ${WORD}`));
  (await team.asked()).answer(`Found ${WORD}`);
  (await team.asked()).calls(wait("in 2 days", `ask about ${WORD}`));
  await team.settled();
  expect(columnsWith(storeOf(team), WORD)).toEqual(expect.arrayContaining(["turns.plan", "waits.request"]));

  await erase(team, team.member);
  expect([columnsWith(storeOf(team), WORD), team.waits()]).toEqual([[], []]);
  expect(columnsWith(storeOf(team), "Mind the budget")).toEqual(["messages.text"]);
});

test("erasing whoever declined a call takes their reason", async () => {
  const team = await openTasks();
  await team.reconfigure({ approvers: [{ scope: "files.*", who: [team.address(team.member.id)] }] });
  await team.ask({ from: team.member, text: "!new" });
  await team.tell({ from: team.guest, ...team.inGroup, text: "Write" });
  (await team.asked()).calls(write("shared/a.md"));
  await team.settled();
  await team.tell({ from: team.member, text: `!deny ${team.waits()[0].id} ask ${WORD} first` });
  await team.finish();
  expect(columnsWith(storeOf(team), WORD)).toContain("outbox.text");

  await erase(team, team.member);
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
});

test("a task that waits for a month keeps its conversation, though messages are kept for a week", async () => {
  const team = await openTasks({ retention: { messageDays: 7 } });
  await team.tell({ from: team.member, text: "Renew the lease" });
  (await team.asked()).calls(wait("in 30 days"));
  await team.settled();
  for (let week = 0; week < 4; week++) await swept(team, () => team.clock.advance(6 * DAY_MS));
  team.clock.advance(7 * DAY_MS);
  expect((await team.finish()).all).toMatch(/Renew the lease.*Your wait is over/s);
});
