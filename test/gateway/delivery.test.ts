import { describe, expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { gate, openTeam } from "../support/team.ts";

test("a post whose answer was lost is looked up on Slack, and not sent twice", async () => {
  const team = await openTeam(startSlack);
  team.platform.onSend = () => "lostAnswer";
  await team.tell({ from: team.member, chat: team.group, mention: true, text: "hi" });
  await team.skipWaits();
  expect(team.texts(team.group)).toEqual(["You said: hi"]);
});

test("on Slack, a post that cannot be looked up is sent again in the end", async () => {
  const team = await openTeam(startSlack);
  let attempts = 0;
  team.platform.onSend = () => (++attempts === 1 ? { status: 500 } : undefined);
  team.platform.onCall = (method) => (method === "conversations.history" ? { status: 500 } : undefined);
  await team.tell({ from: team.member, text: "hi" });
  await team.skipWaits();
  expect(team.direct(team.member)).toEqual(["You said: hi"]);
});

test("on Telegram, which cannot be asked, it is sent again: a duplicate is better than silence", async () => {
  const team = await openTeam(startTelegram);
  team.platform.onSend = () => (team.direct(team.member).length === 0 ? "lostAnswer" : undefined);
  await team.tell({ from: team.member, text: "hi" });
  await team.skipWaits();
  expect(team.direct(team.member)).toEqual(["You said: hi", "You said: hi"]);
});

test("one message that fails for an hour on a healthy channel makes way for the next", async () => {
  const team = await openTeam(startTelegram);
  const start = team.clock.now();
  team.platform.onSend = ({ markup }) => (markup.includes("cursed") ? { status: 500 } : undefined);
  await team.tell({ from: team.owner, text: "cursed" });
  await team.skipWaits();

  expect(team.clock.now() - start).toBeGreaterThan(HOUR_MS);
  expect(team.direct(team.owner)).toEqual([expect.stringContaining("It failed for an hour")]);
});

test("sends are paced to the platform's limit for a chat", async () => {
  const team = await openTeam(startTelegram, { channel: { pacing: true } });
  const times: number[] = [];
  team.platform.onSend = () => void times.push(team.clock.now());
  for (let post = 0; post < 25; post++)
    await team.api.call("postMessage", { address: team.address(team.group), text: `post ${post}` });

  await team.skipWaits(team.isIdle, 61_000);
  expect(team.texts(team.group)).toEqual(Array.from({ length: 25 }, (_, post) => `post ${post}`));
  for (let post = 20; post < 25; post++)
    expect(times[post] - times[post - 20]).toBeGreaterThanOrEqual(MINUTE_MS);
});

describe("when a Telegram group becomes a supergroup", () => {
  test("its approval, its history and a reply under way follow it", async () => {
    const team = await openTeam(startTelegram);
    await team.ask({ from: team.member, chat: team.group, mention: true, text: "remember walrus" });
    const model = gate();
    team.model.script = () => model.opened.then(() => "late");
    await team.tell({ from: team.member, chat: team.group, mention: true, text: "slow one" });

    const supergroup = team.platform.upgrade(team.group);
    await expect
      .poll(async () => (await team.api.call("listGroups", {})).map((group) => group.address))
      .toEqual([team.address(supergroup)]);
    model.open();
    await team.settled();
    expect(team.platform.messages(supergroup)).toMatchObject([{ text: "late", replyTo: undefined }]);

    // Its messages are numbered from the start again, so these reuse ids that the old group had.
    await team.restart();
    for (const text of ["one", "two", "three"])
      await team.ask({ from: team.guest, chat: supergroup, mention: true, text });
    expect(team.model.requests).toHaveLength(5);
    expect(team.model.requests[4].raw).toContain("remember walrus");
    expect(team.gateway.status().requests).toEqual([]);
  });

  test("a waiting reply follows it when the failed send is the first news of that", async () => {
    const team = await openTeam(startTelegram);
    team.platform.onSend = () => ({ retryAfterSeconds: 10 });
    await team.tell({ from: team.member, chat: team.group, mention: true, text: "hi" });
    await expect.poll(() => team.clock.isWaiting(10_000)).toBe(true);

    team.platform.onSend = undefined;
    const supergroup = team.platform.upgrade(team.group, { silently: true });
    await team.skipWaits();
    expect(team.texts(supergroup)).toEqual(["You said: hi"]);
  });
});

test("a stuck chat keeps its order and delays no other", async () => {
  const team = await openTeam(startTelegram);
  const stuck = team.platform.direct(team.member);
  team.platform.onSend = ({ chat }) => (chat === stuck ? { status: 500 } : undefined);
  await team.tell({ from: team.member, text: "first" });
  await expect.poll(() => team.gateway.status().waiting[0]?.problem).toContain("500");
  await team.tell({ from: team.member, text: "!new" });

  team.platform.say({ from: team.owner, text: "mine" });
  await expect.poll(() => team.direct(team.owner)).toEqual(["You said: mine"]);

  team.platform.onSend = undefined;
  await team.skipWaits();
  expect(team.direct(team.member)).toEqual(["You said: first", expect.stringContaining("new conversation")]);
});

test("when the owners cannot be told either, it ends in the status and not in a loop", async () => {
  const team = await openTeam(startTelegram);
  team.platform.onSend = () => "forbidden";
  await team.tell({ from: team.member, text: "hi" });
  await team.settled();

  const { undelivered } = team.gateway.status();
  expect(undelivered).toHaveLength(2);
  await team.api.call("dismissUndelivered", { id: undelivered[0].id });
  expect(team.gateway.status().undelivered).toHaveLength(1);
});
