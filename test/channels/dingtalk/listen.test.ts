import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { gate } from "../../support/team.ts";
import { intercepting, listen, open, setUp, startFake } from "./harness.ts";

const TEXT = (content: string) => ({ msgtype: "text", text: { content } });

function holdIntervals() {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Once DingTalk's own ping is answered, all that was sent before it has been read. */
async function roundTrip(fake) {
  const ping = fake.stream.push("SYSTEM", "ping", { opaque: "o-1" });
  await expect.poll(() => fake.stream.answers.get(ping)).toEqual({ opaque: "o-1" });
}

test("a message is acknowledged only once it is kept", async () => {
  const { fake, ada, inbox } = await setUp();
  const disk = gate();
  inbox.commit = () => disk.opened;
  const posted = fake.say({ from: ada, text: "hi" });
  await roundTrip(fake);
  expect(fake.acknowledged(posted)).toBe(false);

  disk.open();
  await expect.poll(() => fake.acknowledged(posted)).toBe(true);
});

test("a message that cannot be kept ends the connection, unacknowledged", async () => {
  const { fake, ada, inbox, ended } = await setUp();
  inbox.commit = () => Promise.reject(new Error("no disk"));
  const posted = fake.say({ from: ada, text: "hi" });
  expect(await ended).toMatchObject({ message: "no disk" });
  expect(fake.acknowledged(posted)).toBe(false);
});

test("frames that make no sense leave the same socket working", async () => {
  const { fake, hear, inbox } = await setUp();
  fake.garble();
  await hear({ text: "hi" });
  expect(inbox.events).toMatchObject([{ text: "hi" }]);
});

test("after a disconnect frame, the old socket is read while the new one opens, and until it closes", async () => {
  const { fake, ada, hear, inbox, stop } = await setUp();
  const upgrade = gate();
  const onOld = (text) => fake.sayRaw({ from: ada }, TEXT(text), fake.stream.retired);
  fake.stream.upgradeGate = upgrade.opened;
  fake.stream.retire();

  const during = onOld("during");
  await expect.poll(() => fake.acknowledged(during)).toBe(true);
  upgrade.open();
  await expect.poll(() => fake.connected).toBe(true);
  const late = onOld("late");
  await expect.poll(() => fake.acknowledged(late)).toBe(true);
  fake.stream.drop(fake.stream.retired);
  await hear({ text: "after" });

  expect(inbox.events.map(({ text }) => text)).toEqual(["during", "late", "after"]);
  expect(inbox.identities).toHaveLength(1);
  expect(await stop()).toBeUndefined();
});

test("a hand-over that fails, or a second one right away, is left to the gateway", async () => {
  const refused = await setUp();
  refused.fake.stream.refusesUpgrades = true;
  refused.fake.stream.retire();
  expect(await refused.ended).toMatchObject({ permanent: false, message: expect.stringContaining("503") });

  const { fake, ended } = await setUp();
  fake.stream.retire();
  await expect.poll(() => fake.connected).toBe(true);
  fake.stream.retire();
  expect(await ended).toBeUndefined();
  await expect.poll(() => fake.stream.retired.size).toBe(0);
});

test("a message that is on its way when Foyer stops is still kept", async () => {
  const { fake, ada, inbox, stop } = await setUp();
  fake.say({ from: ada, text: "just in time" });
  await stop();
  expect(inbox.events).toMatchObject([{ text: "just in time" }]);
});

test("a quiet socket is left alone while it answers pings, and given up when it stops", async () => {
  const fake = await startFake();
  const channel = await open(fake.settings);
  holdIntervals();
  const { inbox, ended } = listen(channel);
  const until = async (isDone) => {
    while (!isDone()) await new Promise(setImmediate);
  };
  await until(() => inbox.identities.length === 1);

  for (const count of [1, 2, 3]) {
    vi.advanceTimersByTime(15_000);
    await until(() => fake.stream.pingsHeard === count);
    // The answer to a ping of the fake's own proves that its pong was read.
    const [socket] = fake.stream.live;
    socket.ping();
    await once(socket, "pong");
  }
  expect(fake.connected).toBe(true);

  fake.stream.answersPings = false;
  vi.advanceTimersByTime(30_000);
  expect(await ended).toMatchObject({
    permanent: false,
    message: expect.stringContaining("does not answer"),
  });
  expect(vi.getTimerCount()).toBe(0);
});

test.each(["times out", "is stopped"])("a handshake that hangs %s", async (how) => {
  const fake = await startFake();
  const channel = await open(fake.settings);
  const asked = gate();
  const upgrade = gate();
  Object.assign(fake.stream, { onUpgrade: asked.open, upgradeGate: upgrade.opened });
  holdIntervals();
  const { inbox, ended, stop } = listen(channel);
  await asked.opened;

  if (how === "times out") vi.advanceTimersByTime(15_000);
  else void stop();
  expect((await ended)?.permanent).toBe(how === "times out" ? false : undefined);
  expect([inbox.identities, vi.getTimerCount()]).toEqual([[], 0]);
  upgrade.open();
});

test("a socket on another host than `apiUrl`'s is not dialled", async () => {
  const [fake, other] = [await startFake(), await startFake()];
  const endpoint = `${other.settings.apiUrl.replace("http", "ws")}/connect`;
  const network = intercepting("/connections/open", () => Response.json({ endpoint, ticket: "t-1" }));
  expect((await listen(await open(fake.settings, network)).ended).message).toContain("not its own");
});
