import { expect, test } from "vitest";
import { HOUR_MS } from "../../../runtime/core/clock.ts";
import { startWechat } from "../../fakes/wechat/index.ts";
import { openTeam } from "../../support/team.ts";

/** Each is too long to share a message with another. */
const paragraphs = (count) =>
  Array.from({ length: count }, (_, index) => `P${index} ${"word ".repeat(600).trim()}`);
const labelsIn = (texts) => texts.join("\n").match(/^P\d+|You said: .*/gm);
const isHeld = (team) =>
  expect.poll(() => team.gateway.status().waiting[0]?.problem).toEqual(expect.any(String));

test("`ret: -2` is not marked as sent, and is held until the user next writes, also across a restart", async () => {
  const team = await openTeam(startWechat, { group: null });
  const first = team.tell({ from: team.member, text: "first" });
  // WeChat has spent the count, although Foyer has sent nothing.
  team.platform.chats.get(team.member.id).sends = 10;
  await first;
  await isHeld(team);

  team.clock.advance(2 * HOUR_MS);
  await team.restart();
  await isHeld(team);
  await team.tell({ from: team.owner, text: "someone else" });
  await expect.poll(() => team.direct(team.owner)).toContain("You said: someone else");
  expect(team.direct(team.member)).toEqual([]);
  expect(team.platform.posts.overLimit, "a start does not try again").toBe(1);

  await team.ask({ from: team.member, text: "second" });
  expect(team.direct(team.member)).toEqual(["You said: first", "You said: second"]);
  expect(team.model.requests).toHaveLength(3);
});

test.each([
  [8, {}],
  [3, { sendsPerMessage: 3 }],
])(
  "a long answer stops at %i sends, also across a restart, and goes on when the user writes",
  async (limit, channel) => {
    const team = await openTeam(startWechat, { group: null, channel });
    const answer = paragraphs(limit + 1);
    team.model.script = ({ question }) =>
      question === "long" ? answer.join("\n\n") : `You said: ${question}`;
    await team.tell({ from: team.member, text: "long" });
    await isHeld(team);
    await team.restart();
    await isHeld(team);
    expect(team.direct(team.member)).toHaveLength(limit);

    await team.ask({ from: team.member, text: "go on" });
    expect(labelsIn(team.direct(team.member))).toEqual([...labelsIn(answer), "You said: go on"]);
    expect(team.platform.posts.overLimit).toBe(0);
  },
);

test("with a count above WeChat's own, its refusal holds the rest and nothing is lost", async () => {
  const team = await openTeam(startWechat, { group: null, channel: { sendsPerMessage: 50 } });
  const answer = paragraphs(12);
  team.model.script = ({ question }) => (question === "long" ? answer.join("\n\n") : `You said: ${question}`);
  await team.tell({ from: team.member, text: "long" });
  await isHeld(team);
  expect(team.direct(team.member)).toHaveLength(10);

  await team.ask({ from: team.member, text: "go on" });
  expect(labelsIn(team.direct(team.member))).toEqual([...labelsIn(answer), "You said: go on"]);
  expect(team.platform.posts.overLimit).toBe(1);
});
