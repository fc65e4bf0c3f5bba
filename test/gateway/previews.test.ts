import { expect, test } from "vitest";
import { startSlack } from "../fakes/slack/index.ts";
import { halfAnAnswer } from "../support/streaming.ts";
import { gate, openTeam } from "../support/team.ts";

test("on Slack, a preview whose post was never confirmed is found and replaced", async () => {
  const team = await openTeam(startSlack);
  const posted = gate();
  team.platform.onSend = () => {
    posted.open();
    return "lostAnswer";
  };
  team.model.script = () => ({ text: halfAnAnswer(posted.opened) });

  await team.tell({ from: team.member, text: "go" });
  await team.clock.hurry(team.isIdle, 1000);
  expect(team.platform.messages()).toMatchObject([{ versions: ["Half …", "Half and half"] }]);
});
