import { expect, onTestFinished, test, vi } from "vitest";
import { wechat } from "../../../channels/wechat/index.ts";
import { gate } from "../../support/team.ts";
import {
  direct,
  intercepting,
  listen,
  memoryNotes,
  never,
  outgoing,
  setUp,
  silence,
  startFake,
} from "./harness.ts";

test("the cursor moves only once the messages are accepted, and a reply before that has the new context", async () => {
  const { fake, ada, place, channel, notes } = await setUp();
  const before = notes.get("cursor");
  const [reached, disk] = [gate(), gate()];
  const posted = fake.say({ from: ada, text: "new" });
  listen(channel, () => {
    reached.open();
    return disk.opened;
  });

  await reached.opened;
  await channel.send(place, outgoing("early"));
  expect(fake.messages()[0].context).toBe(fake.chats.get(ada.id).contexts[1]);
  expect([notes.get("cursor"), fake.acknowledged(posted)]).toEqual([before, false]);
  disk.open();
  await expect.poll(() => fake.acknowledged(posted)).toBe(true);
});

test("after a failed commit and a restart, only what was not accepted comes again", async () => {
  const { fake, ada, channel, open, hear } = await setUp();
  const posted = fake.say({ from: ada, text: "again" });
  const full = new Error("disk full");
  expect(await listen(channel, () => Promise.reject(full)).ended).toBe(full);
  expect(await hear(posted, await open())).toMatchObject([{ text: "again" }]);
});

test("an empty poll keeps the cursor", async () => {
  const { fake, ada, channel } = await setUp();
  fake.feed.release();
  const { events } = listen(channel);
  await expect.poll(() => fake.connected).toBe(true);
  fake.feed.release();
  fake.say({ from: ada, text: "later" });
  await expect.poll(() => events).toMatchObject([{ text: "later" }]);
});

test("a message that comes again does not bring its old context back", async () => {
  const { fake, ada, place, channel, hear } = await setUp();
  const old = fake.say({ from: ada, text: "old" });
  fake.say({ from: ada, text: "new" });
  fake.redeliver(old);
  await hear(old);
  await channel.send(place, outgoing("hi"));
  expect(fake.messages()[0].context).toBe(fake.chats.get(ada.id).contexts.at(-1));
});

test("another bot uses neither the cursor nor the contexts of the one before", async () => {
  const { place, open } = await setUp();
  const other = await startFake();
  const channel = await open(direct, other.settings);
  other.say({ from: other.user("Bo"), text: "first" });

  const { events } = listen(channel);
  await expect.poll(() => events).toMatchObject([{ text: "first" }]);
  expect(await channel.send(place, outgoing("hi"))).toMatchObject({ kind: "held" });
});

test("a check gives the bot's id and takes no message", async () => {
  const fake = await startFake();
  const identity = await wechat.check(fake.settings, direct, never);
  expect(identity.id).toBe(fake.botId);
  expect(fake.calls).toEqual(["msg/notifystart"]);
});

test("an expired session stops the channel for good, and names the command", async () => {
  const { fake, channel, open } = await setUp();
  const { ended, identities } = listen(channel);
  await expect.poll(() => identities).toHaveLength(1);
  fake.revoke();

  const stop = { permanent: true, message: expect.stringContaining("`foyer setup --scan wechat`") };
  expect(await ended).toMatchObject(stop);
  const next = listen(channel);
  expect([await next.ended, next.identities]).toMatchObject([stop, []]);
  expect(await listen(await open(direct, { token: "令牌\n" })).ended).toMatchObject(stop);
});

test("a refused greeting does not keep messages out", async () => {
  const { fake, ada, open, hear } = await setUp();
  const channel = await open(intercepting("notifystart", () => Response.json({ ret: -1 })));
  expect(await hear(fake.say({ from: ada, text: "yes" }), channel)).toMatchObject([{ text: "yes" }]);
});

test.each([
  ["a page", () => new Response("<html>"), /did not come from/],
  ["a list that is none", () => Response.json({ msgs: 5, get_updates_buf: "x" }), /did not come from/],
  ["an error code", () => Response.json({ ret: -1, errmsg: "busy" }), /-1 \(busy\)/],
  ["nothing, at once", () => Response.json({}), /with nothing/],
])("a poll answered with %s fails the connection and keeps the cursor", async (_what, answer, message) => {
  const { open, notes } = await setUp();
  const before = notes.get("cursor");
  const error = await listen(await open(intercepting("getupdates", answer))).ended;
  expect(error).toMatchObject({ permanent: false, message: expect.stringMatching(message) });
  expect(notes.get("cursor")).toBe(before);
});

test.each([
  [undefined, 50_000],
  [60_000, 75_000],
])("with a hold of %s ms announced, a silent poll is given up after %i ms", async (holdMs, limitMs) => {
  const answers = [{ ret: 0 }, { msgs: [], get_updates_buf: "next", longpolling_timeout_ms: holdMs }];
  const polling = gate();
  let pollSignal: AbortSignal;
  const network = intercepting("", (url, init) => {
    if (answers.length > 0) return Response.json(answers.shift());
    pollSignal = init.signal;
    polling.open();
    return silence(url, init);
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { ended } = listen(await wechat.open({ token: "b@im.bot:secret" }, network, memoryNotes()));

  await polling.opened;
  await vi.advanceTimersByTimeAsync(limitMs - 1);
  expect(pollSignal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(await ended).toMatchObject({ permanent: false, message: "No answer from WeChat in time." });
});

test("polls that come back at once with the same cursor do not spin", async () => {
  const { open, notes } = await setUp();
  const cursor = JSON.parse(notes.get("cursor")).value;
  let polls = 0;
  const network = intercepting("getupdates", (url, init) =>
    ++polls > 10 ? silence(url, init) : Response.json({ msgs: [], get_updates_buf: cursor }),
  );
  const { stop } = listen(await open(network));
  await expect.poll(() => polls).toBeGreaterThan(1);
  await stop();
  expect(polls).toBeLessThan(10);
});
