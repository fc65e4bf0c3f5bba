import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startProxy } from "../fakes/proxy.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { gate, openTeam, PLATFORMS, png } from "../support/team.ts";

test("a model's own proxy is used", async () => {
  const proxy = await startProxy();
  const team = await openTeam(startTelegram, { model: { proxy: proxy.url } });
  onTestFinished(() => proxy.close());
  await team.ask({ from: team.member, text: "hi" });
  expect(proxy.requests).toEqual(["GET /v1/models", "POST /v1/chat/completions"]);
});

test("an answer that cannot be stored waits for room, and is not asked for again", async () => {
  const team = await openTeam(startTelegram);
  const model = gate();
  team.model.script = () => model.opened.then(() => "long ".repeat(800).trim());
  await team.tell({ from: team.member, text: "hi" });
  await expect.poll(() => team.model.requests).toHaveLength(1);

  const { store } = team.gateway.runtime.repos;
  store.get("PRAGMA max_page_count = 1");
  model.open();
  await expect.poll(() => store.problem).toContain("The disk is full");
  store.get("PRAGMA max_page_count = 1000000");
  await team.clock.hurry(team.isIdle);

  expect(team.direct(team.member)).toEqual(["long ".repeat(800).trim()]);
  expect(team.model.requests).toHaveLength(1);
});

test("another bot on the same channel is heard, although it reuses message ids", async () => {
  const team = await openTeam(startTelegram);
  const first = await team.tell({ from: team.member, text: "to the first bot" });
  await team.settled();

  const other = await startTelegram();
  onTestFinished(() => other.close());
  await team.reconfigure({ channels: { telegram: { ...team.channel, ...other.settings } } });
  const from = { id: Number(team.member.id), first_name: "Max" };
  other.push({
    message: {
      message_id: Number(first.id),
      date: 1,
      from,
      chat: { ...from, type: "private" },
      text: "to the second",
    },
  });
  await expect.poll(() => team.model.requests).toHaveLength(2);
  await team.stop();
});

test("a token that a failure quotes is in no log, no status and no chat", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.owner, text: "!new" });
  const { token } = team.platform.settings;
  const secrets = [
    token,
    encodeURIComponent(token),
    team.model.apiKey,
    readFileSync(team.home.token, "utf8").trim(),
  ];

  // An adapter hides its own token. This one stands for an SDK error that gets past it.
  const { channel } = team.gateway.connections.openChannel("telegram");
  const send = channel.send;
  channel.send = async (to, message) =>
    to.chat === team.member.id
      ? { kind: "refused", remedy: `POST failed for ${secrets.join(" ")}` }
      : send(to, message);
  await team.tell({ from: team.member, text: "hi" });
  await team.settled();
  team.gateway.context.log.warn({ nested: { url: `/bot${token}/x` }, err: new Error(token) }, token);

  const everything = JSON.stringify([
    team.log,
    await team.api.call("getStatus", {}),
    team.platform.messages(),
  ]);
  expect(team.direct(team.owner)[1]).toContain("POST failed for [secret]");
  for (const secret of [...secrets, token.split(":")[1]]) expect(everything).not.toContain(secret);
});

describe("on Slack", () => {
  test("a socket that stops answering pings is replaced, and what it swallowed is fetched", async () => {
    const team = await openTeam(startSlack, { channel: { pingTimeoutSeconds: 1.5 } });
    await team.ask({ from: team.member, text: "before" });
    team.platform.stopAnsweringPings();
    team.platform.say({ from: team.member, text: "into the void" });

    await expect
      .poll(() => team.direct(team.member), { timeout: 20_000 })
      .toEqual(["You said: before", "You said: into the void"]);
    expect(team.platform.socketsOpened).toBeGreaterThan(1);
  });

  test("a socket that is quiet for hours but answers pings is left alone", async () => {
    const team = await openTeam(startSlack);
    team.clock.advance(6 * HOUR_MS);
    await team.ask({ from: team.member, text: "still there?" });
    expect(team.platform.socketsOpened).toBe(1);
  });

  test("follow-ups in known threads are caught up, through a rate limit, and unapproved groups stay unread", async () => {
    const team = await openTeam(startSlack);
    const unapproved = team.platform.group("Private", [team.guest]);
    const asked = await team.tell({ from: team.member, chat: team.group, mention: true, text: "first" });
    await team.settled();
    await team.stop();
    team.platform.say({ from: team.member, chat: team.group, thread: asked.id, text: "second" });

    let limited = 0;
    team.platform.onCall = (method) =>
      method === "conversations.history" && ++limited <= 8 ? { retryAfterSeconds: 9 } : undefined;
    await team.start();
    await team.skipWaits(() => team.texts(team.group).length === 2, 9000);

    expect(team.texts(team.group)[1]).toBe("You said: second");
    expect(team.platform.calls.filter(({ args }) => args.channel === unapproved)).toEqual([]);
  });

  test("catching up does not answer what an asker had said in a thread before their mention", async () => {
    const team = await openTeam(startSlack);
    const root = await team.tell({ from: team.guest, chat: team.group, text: "plans?" });
    const inThread = { from: team.member, chat: team.group, thread: root.id };
    await team.tell({ ...inThread, text: "Gus, lunch at noon?" });
    await team.ask({ ...inThread, mention: true, text: "first" });

    await team.restart();
    await team.ask({ ...inThread, text: "second" });
    expect(
      team.model.requests.map(({ question }) => question.replace(/<earlier>.*<\/earlier>\n/s, "")),
    ).toEqual(["first", "second"]);
  });

  test("the owners are told of a chat that cannot be caught up", async () => {
    const team = await openTeam(startSlack);
    await team.ask({ from: team.owner, text: "!new" });
    await team.stop();
    team.platform.onCall = (method, { channel }) =>
      method === "conversations.history" && channel === team.group ? { status: 500 } : undefined;
    await team.start();
    await team.skipWaits(() => team.direct(team.owner).length === 2);
    expect(team.direct(team.owner)[1]).toMatch(new RegExp(`may be lost.*slack:${team.group}`));
  });

  test("what was said before Foyer first connected is not answered", async () => {
    const team = await openTeam(startSlack);
    await team.stop();
    team.platform.say({ from: team.member, text: "before the installation" });
    team.home.configure({ ...team.config, channels: { fresh: { type: "slack", ...team.channel } } });
    await team.start();
    await team.restart();
    await team.ask({ from: team.member, text: "now" });
    expect(team.direct(team.member)).toEqual(["You said: now"]);
  });
});

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("twenty-four idle hours cost no model call and no message", async () => {
    const team = await openTeam(start);
    await team.ask({ from: team.member, text: "hi" });
    for (let hour = 0; hour < 24; hour++) {
      await expect.poll(() => team.clock.isWaiting(MINUTE_MS)).toBe(true);
      team.clock.advance(HOUR_MS);
    }
    await team.ask({ from: team.member, text: "!status" });
    expect(team.model.requests).toHaveLength(1);
    expect(team.platform.messages()).toHaveLength(2);
  });

  test("with a proxy, messages, replies and downloads all pass through it", async () => {
    const proxy = await startProxy();
    const team = await openTeam(start, { config: { proxy: proxy.url } });
    onTestFinished(() => proxy.close());
    await team.ask({ from: team.member, text: "look", files: [png()] });

    expect(team.model.requests[0].messages[0].images).toHaveLength(1);
    const seen = proxy.requests.join("\n");
    expect(seen).toMatch(/sendMessage|chat\.postMessage/);
    expect(seen).toMatch(/getUpdates|apps\.connections\.open/);
    expect(seen).toMatch(/GET \/file/);
    expect(seen, "a model on this machine is reached directly").not.toContain("/chat/completions");
  });
});
