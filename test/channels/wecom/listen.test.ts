import { expect, onTestFinished, test, vi } from "vitest";
import { wecom } from "../../../channels/wecom/index.ts";
import { gate } from "../../support/team.ts";
import { connect, direct, listen, memoryNotes, never, outgoing, setUp, startFake } from "./harness.ts";

const open = (settings) => wecom.open(settings, direct, memoryNotes());
const countOf = (fake, command) => fake.sockets.commands.filter((other) => other === command).length;

test("a lost connection ends `listen`, and the SDK leaves no timer to come back with", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const fake = await startFake();
  const inbox = { connected: () => fake.sockets.drop(), accept: async () => {} };

  const failure = await (await open(fake.settings)).listen(inbox, never).catch((error) => error);
  expect(failure).toMatchObject({ message: "The connection to WeCom was lost.", permanent: false });
  expect(vi.getTimerCount()).toBe(0);
});

test("a quiet connection that answers pings is kept, and one that stops answering is given up", async () => {
  const { fake, ended } = await setUp({ pingTimeoutSeconds: 0.9 });
  await expect.poll(() => countOf(fake, "ping")).toBeGreaterThan(3);
  expect(fake.connected).toBe(true);

  fake.sockets.onFrame = () => "ignore";
  expect(await ended).toMatchObject({ permanent: false });
});

test("a subscription that gets no answer times out, and its socket is closed", async () => {
  const fake = await startFake();
  fake.sockets.onFrame = () => "ignore";
  const { ended, inbox } = listen(await open({ ...fake.settings, pingTimeoutSeconds: 0.1 }));

  expect((await ended).message).toContain("did not open the connection in time");
  expect(inbox.identities).toEqual([]);
  await expect.poll(() => fake.sockets.count).toBe(0);
});

test("a busy WeCom is not taken for bad credentials, and its answer is told without the address", async () => {
  const fake = await startFake();
  fake.sockets.onFrame = () => 45009;
  const { ended } = listen(await open(fake.settings));
  expect(await ended).toMatchObject({ message: "WeCom answered 45009 (refused).", permanent: false });
});

test("stopping while the socket opens resolves", async () => {
  const fake = await startFake();
  expect(await listen(await open(fake.settings)).stop()).toBeUndefined();
});

test("a second connection is waited out twice, and the third time the channel gives way", async () => {
  const fake = await startFake();
  const channel = await open(fake.settings);
  const failures = [];
  for (let round = 0; round < 3; round++) {
    const { ended } = await connect(channel);
    await connect(await open(fake.settings));
    failures.push(await ended);
  }

  expect(failures.map(({ permanent }) => permanent)).toEqual([false, false, true]);
  expect(failures[0]).toMatchObject({
    message: expect.stringMatching(/^Another program/),
    retryAfterMs: 2000,
  });
  await expect.poll(() => fake.sockets.count).toBe(1);
});

test("checking credentials, good or bad, leaves a running channel connected", async () => {
  const { fake, heard, ada } = await setUp();
  expect(await wecom.check(fake.settings, direct, never)).toMatchObject({ id: fake.settings.botId });
  await expect(wecom.check(fake.badSettings, direct, never)).rejects.toMatchObject({ permanent: true });
  expect((await heard(fake.say({ from: ada, text: "still there?" }))).text).toBe("still there?");
});

test("where only a subscription can check them, it is closed at once and the channel may come back", async () => {
  const { fake, ended } = await setUp();
  fake.checksSignatures = false;
  expect(await wecom.check({ ...fake.settings, botName: "Foyer" }, direct, never)).toMatchObject({
    name: "@Foyer",
  });
  expect(await ended).toMatchObject({ permanent: false });
  await expect.poll(() => fake.sockets.count).toBe(0);
});

test("a check that is cut short does not pass", async () => {
  const fake = await startFake();
  await expect(wecom.check(fake.settings, direct, AbortSignal.abort())).rejects.toThrow("in time");
});

test("846609 ends the connection, and the send is to be tried again", async () => {
  const { fake, channel, place, ended } = await setUp();
  fake.sockets.subscriber = undefined;
  expect(await channel.send(place, outgoing("hi"))).toMatchObject({ kind: "retry" });
  expect((await ended).message).toContain("846609");
});

test("a message that has arrived is stored before `listen` ends", async () => {
  const { fake, ada, inbox, stop } = await setUp();
  const [storing, disk] = [gate(), gate()];
  inbox.commit = () => {
    storing.open();
    return disk.opened;
  };
  fake.say({ from: ada, text: "last words" });
  await storing.opened;

  const kept = stop().then(() => inbox.events.at(-1).text);
  await expect.poll(() => fake.connected).toBe(false);
  disk.open();
  expect(await kept).toBe("last words");
});

test("`listen` rejects with what storing did, and hangs up", async () => {
  const { fake, ada, inbox, ended } = await setUp();
  inbox.commit = () => Promise.reject(new Error("no store"));
  fake.say({ from: ada, text: "hello" });
  expect((await ended).message).toBe("no store");
  await expect.poll(() => fake.connected).toBe(false);
});

test("frames that make no sense are passed over in silence", async () => {
  const spies = ["log", "debug", "info", "warn", "error"].map((level) => vi.spyOn(console, level));
  onTestFinished(() => void vi.restoreAllMocks());
  const { fake, ada, inbox, heard } = await setUp();
  fake.garble();
  await heard(fake.say({ from: ada, text: "after" }));

  expect(inbox.events.map(({ text }) => text)).toEqual(["hi", "after"]);
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
});
