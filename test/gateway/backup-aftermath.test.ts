import { join } from "node:path";
import { expect, test } from "vitest";
import { backUp } from "../../gateway/operations/backup/backup.ts";
import { restore } from "../../gateway/operations/backup/restore.ts";
import { HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { openOffice } from "../support/schedules.ts";
import { gate, openTeam } from "../support/team.ts";
import { contentOf, write } from "../support/workshop.ts";

const fileOf = (team) => join(team.home.root, "backups/saved.tar.gz");
const save = (team) => backUp(team.home, fileOf(team), { now: team.clock.now() });

async function goBack(team, resume = false) {
  await restore(team.home, fileOf(team), { now: team.clock.now(), resume, confirmReplacing: async () => {} });
  await team.start();
}

/** Is backed up with an approval pending, a turn running, a reply waiting and two reminders to come. */
async function openBusy() {
  const team = await openOffice();
  await team.ask({ from: team.member, text: "/remind in 20 minutes once" });
  await team.ask({ from: team.member, text: "/remind every hour often" });
  await team.work({ from: team.member }, write("shared/a.md"));
  team.platform.onSend = ({ chat }) => (chat === team.group ? { status: 500 } : undefined);
  await team.api.call("postMessage", { address: team.crew, text: "on its way" });
  const answer = gate();
  team.model.script = () => answer.opened.then(() => "At last.");
  await team.tell({ from: team.owner, text: "slow" });
  await expect.poll(() => team.model.open).toBe(1);
  await save(team);

  function unblock() {
    team.platform.onSend = undefined;
    answer.open();
  }
  return Object.assign(team, { unblock });
}

test("what has been dealt with since the backup is not done again, and people are told", async () => {
  const team = await openBusy();
  team.unblock();
  await team.skipWaits();
  await team.decide("deny");
  await team.pass(HOUR_MS + MINUTE_MS);
  await team.stop();
  const [posts, requests] = [team.platform.messages().length, team.model.requests.length];
  const card = team.card(team.owner).text;

  await goBack(team);
  await team.restart();
  await team.rested();
  const told = team.platform.messages().slice(posts);
  expect(told.map(({ chat, text }) => `${chat} ${text}`).sort()).toEqual([
    expect.stringMatching(`${team.owner.id} Foyer was restored from a backup in which your request`),
    expect.stringMatching(/backup of Fri 2027-03-05 08:00.*messages \(1, .*requests \(2\).*work \(2\)/),
    expect.stringMatching(`${team.member.id} Foyer was restored from a backup in which your request`),
    expect.stringMatching(`${team.member.id} .*is paused.*cannot tell whether this has run`),
  ]);
  expect([team.model.requests.length, await team.pending(), team.card(team.owner).text]).toEqual([
    requests,
    [],
    card,
  ]);

  await team.api.call("retryUndelivered", { id: team.gateway.status().undelivered[0].id });
  await team.pass(HOUR_MS);
  expect([team.texts(team.group).at(-1), team.direct(team.member).at(-1)]).toEqual([
    "on its way",
    "⏰ often",
  ]);
  await team.ask({ from: team.member, text: "!schedules resume 1" });
  await team.rested();
  expect(team.direct(team.member).join()).toMatch(/Late.*⏰ once/s);
});

test("with resume, as after a move to another server, everything goes on", async () => {
  const team = await openBusy();
  await team.stop();
  team.unblock();
  team.clock.advance(30 * MINUTE_MS);
  await goBack(team, true);
  await team.rested();
  expect([team.texts(team.group), team.direct(team.owner).at(-1)]).toEqual([["on its way"], "At last."]);
  expect(team.direct(team.member).at(-1)).toContain("⏰ once");
  await team.decide();
  expect(contentOf(team.shared, "a.md")).toBe("new");
});

test("a platform's history is not answered a second time", async () => {
  const team = await openTeam(startSlack);
  await team.ask({ from: team.member, text: "one" });
  await save(team);
  await team.ask({ from: team.member, text: "two" });
  await team.stop();
  await goBack(team);
  await team.ask({ from: team.member, text: "three" });
  expect(team.direct(team.member)).toEqual(["You said: one", "You said: two", "You said: three"]);
});
