import { expect, test } from "vitest";
import { startWecom } from "../../fakes/wecom/index.ts";
import { halfAnAnswer } from "../../support/streaming.ts";
import { gate, openTeam } from "../../support/team.ts";

/** A turn whose preview is showing, and which ends when `rest` opens. */
async function inMidAnswer() {
  const team = await openTeam(startWecom);
  const rest = gate();
  team.model.script = () => ({ text: halfAnAnswer(rest.opened) });
  await team.tell({ from: team.member, text: "go" });
  await team.clock.hurry(() => team.direct(team.member).length === 1, 1000);
  return { team, rest };
}

test("a stream closes before the turn ends, and the final answer still arrives", async () => {
  const { team, rest } = await inMidAnswer();
  team.platform.chats.closeStreams();
  rest.open();
  await team.settled();
  expect(team.direct(team.member)).toEqual(["Half …", "Half and half"]);
});

test("after a restart in mid-stream, the answer arrives as a new message", async () => {
  const { team } = await inMidAnswer();
  team.model.script = () => "The whole answer.";
  await team.restart();
  await expect.poll(() => team.direct(team.member)).toEqual(["Half …", "The whole answer."]);
});

test("stopping a turn leaves no stream open", async () => {
  const { team } = await inMidAnswer();
  await team.tell({ from: team.member, text: "!stop" });
  await team.settled();
  expect(team.platform.chats.openStreams).toBe(0);
  expect(team.direct(team.member)).toContain("Stopped.");
});

test("a post to someone who has never written waits until they do", async () => {
  const team = await openTeam(startWecom);
  await team.api.call("postMessage", { address: team.address(team.member.id), text: "Welcome" });
  await expect
    .poll(() => team.gateway.status().waiting[0]?.problem)
    .toContain("only after someone has written");

  await team.ask({ from: team.member, text: "hi" });
  expect(team.direct(team.member)).toEqual(["Welcome", "You said: hi"]);
});

test("being thrown off by another connection is shown, and Foyer comes back", async () => {
  const team = await openTeam(startWecom);
  const channel = () => team.gateway.status().channels[0];
  await team.ask({ from: team.owner, text: "!new" });
  team.platform.sockets.kick();
  await expect.poll(() => channel().problem).toContain("Another program connected");

  await team.clock.hurry(() => channel().state === "connected", 2000);
  expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("You said: hi");
  expect(team.direct(team.owner).at(-1)).toContain("was away from WeCom");
});
