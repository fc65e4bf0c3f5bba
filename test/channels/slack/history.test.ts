import { describe, expect, test } from "vitest";
import { ChannelError, type Message } from "../../../channels/port.ts";
import { never, outgoing, post, workspace } from "./harness.ts";

const texts = (messages: Message[]) => messages.map((message) => message.text);

describe("catching up", () => {
  test("pages and threads come back oldest first, each message once", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const say = (text: string, thread?: string, fields = {}) =>
      fake.say({ from: ada, chat: ops, text, thread }, fields);
    const first = say("first");
    const chatter = Array.from({ length: 120 }, (_, n) => `line ${n}`);
    for (const [n, text] of chatter.entries()) say(text, n % 2 ? first.id : undefined);
    say("also in the channel", first.id, { subtype: "thread_broadcast" });
    say("joined", undefined, { subtype: "channel_join" });

    const messages = await channel.history.read({ chat: ops }, 0, never);
    expect(texts(messages)).toEqual(["first", ...chatter, "also in the channel"]);
    expect(messages.slice(0, 3).map((message) => message.thread)).toEqual([undefined, undefined, first.id]);
    expect(fake.violations).toEqual([]);
  });

  test("an old thread's replies are found through the thread only", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const thread = fake.say({ from: ada, chat: ops, text: "old" }).id;
    const sinceMs = Date.now() + 2;
    await expect.poll(() => Date.now()).toBeGreaterThan(sinceMs);
    fake.say({ from: ada, chat: ops, thread, text: "reply" });
    fake.say({ from: ada, chat: ops, text: "new" });

    expect(texts(await channel.history.read({ chat: ops }, sinceMs, never))).toEqual(["new"]);
    expect(texts(await channel.history.read({ chat: ops, thread }, sinceMs, never))).toEqual(["reply"]);
    expect(texts(await channel.history.read({ chat: ops, thread }, 0, never))).toEqual(["old", "reply"]);
  });

  test("a refusal of replies is borne, and a rate limit is passed on", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const thread = fake.say({ from: ada, chat: ops, text: "first" }).id;
    fake.say({ from: ada, chat: ops, thread, text: "reply" });
    const read = () => channel.history.read({ chat: ops }, 0, never);

    fake.onCall = (method) => (method.endsWith("replies") ? { error: "not_allowed_token_type" } : undefined);
    expect(texts(await read())).toEqual(["first"]);
    fake.onCall = (method) => (method.endsWith("replies") ? { retryAfterSeconds: 30 } : undefined);
    await expect(read()).rejects.toMatchObject({ permanent: false, retryAfterMs: 30_000 });
  });

  test("the list of chats holds every kind that the bot is in", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const groups = Array.from({ length: 60 }, (_, n) => fake.conversation(n ? "group" : "mpim", [fake.bot]));
    fake.conversation("channel", [ada]);
    const direct = fake.direct(ada);

    const chats = await channel.history.chats(never);
    expect(chats.map((chat) => chat.id)).toEqual([ops, ...groups, direct]);
    expect(chats.at(-1)?.kind).toBe("direct");
  });
});

describe("looking up a send", () => {
  test("a post whose answer was lost is found by its key", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const thread = fake.say({ from: ada, chat: ops, text: "question" }).id;
    fake.onSend = () => "lostAnswer";
    for (const place of [{ chat: ops }, { chat: ops, thread }, { chat: ops, thread: "1.000001" }]) {
      const key = `key-${fake.messages().length}`;
      const sinceMs = Date.now();
      expect(await channel.lookUp(place, key, sinceMs)).toBeUndefined();
      await channel.send(place, outgoing("answer", { key }));
      expect(await channel.lookUp(place, key, sinceMs)).toBe(fake.messages().at(-1)?.id);
    }
    expect(fake.messages()).toHaveLength(3);
  });

  test("it looks no further back than it was asked to", async () => {
    const { channel, ops } = await workspace();
    await post(channel, { chat: ops }, outgoing("a"));
    expect(await channel.lookUp({ chat: ops }, "key-1", Date.now() + 1000)).toBeUndefined();
  });

  test("another app's metadata does not count", async () => {
    const { fake, channel, ops } = await workspace();
    const metadata = { event_type: "foyer_message", event_payload: { key: "key-1" } };
    fake.say({ from: fake.user("Other", { bot: true }), chat: ops, text: "mine" }, { metadata });
    expect(await channel.lookUp({ chat: ops }, "key-1", 0)).toBeUndefined();
  });

  test("it rejects when it cannot tell", async () => {
    const { fake, channel, ops } = await workspace();
    const thread = await post(channel, { chat: ops }, outgoing("a"));
    fake.scopes.delete("channels:history");
    await expect(channel.lookUp({ chat: ops, thread }, "key-2", 0)).rejects.toThrow("channels:history");
  });
});

test("members are the group's own people", async () => {
  const { fake, channel } = await workspace();
  const people = Array.from({ length: 60 }, (_, n) => fake.user(`Person ${n}`));
  const others = [fake.user("Monitor", { bot: true }), fake.user("Client", { outsider: true })];
  expect(await channel.members(fake.group("all", [...others, ...people]))).toEqual(
    people.map(({ id, name }, n) => ({ id, name, kind: "person", aliases: [`person.${n}`] })),
  );
});

test("someone is a member until they leave, on whichever page they are listed", async () => {
  const { fake, channel, ada } = await workspace();
  const chat = fake.group("all", [...Array.from({ length: 60 }, (_, n) => fake.user(`Person ${n}`)), ada]);
  expect(await channel.hasMember(chat, ada.id)).toBe(true);
  fake.leave(ada, chat);
  expect(await channel.hasMember(chat, ada.id)).toBe(false);

  fake.onCall = () => ({ status: 500 });
  await expect(channel.hasMember(chat, ada.id)).rejects.toBeInstanceOf(ChannelError);
});

test("a link names the workspace, the message and its thread", async () => {
  const { fake, channel } = await workspace();
  fake.onCall = () => ({ status: 500 });
  expect(await channel.linkTo({ chat: "C1" }, "17.000200")).toBeUndefined();
  fake.onCall = undefined;

  const link = "https://acme.slack.example/archives/C1/p17000200";
  expect(await channel.linkTo({ chat: "C1" }, "17.000200")).toBe(link);
  expect(await channel.linkTo({ chat: "C1", thread: "17.000200" }, "17.000200")).toBe(link);
  expect(await channel.linkTo({ chat: "C1", thread: "17.000100" }, "17.000200")).toBe(
    `${link}?thread_ts=17.000100&cid=C1`,
  );
  expect(await channel.linkTo({ chat: "C1" }, "13345.738.8088ab")).toBeUndefined();
});
