import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { wechat } from "../../../channels/wechat/index.ts";
import { direct, FILE, intercepting, listen, never, outgoing, setUp, silence } from "./harness.ts";

test("a send carries its key, and works after a restart", async () => {
  const { fake, place, open } = await setUp();
  await (await open()).send(place, outgoing("**hi**"));
  expect(fake.messages()).toMatchObject([{ markup: "**hi**", clientId: "key-1" }]);
});

test("nothing is tried for a person who has never written", async () => {
  const { fake, channel } = await setUp();
  const place = { chat: fake.user("Bo").id };
  expect(await channel.send(place, outgoing("hi"))).toMatchObject({ kind: "held" });
  expect(await channel.files.send(place, FILE)).toMatchObject({ kind: "held" });
  expect(fake.calls.filter((path) => /send|upload/.test(path))).toEqual([]);
});

test("the eleventh send and the twenty-fifth hour are held, each after one request", async () => {
  const { fake, ada, place, channel, hear } = await setUp();
  const kinds = [];
  for (let count = 0; count < 11; count++) kinds.push((await channel.send(place, outgoing("hi"))).kind);
  expect(kinds).toEqual([...Array(10).fill("sent"), "held"]);

  await hear(fake.say({ from: ada, text: "more" }));
  expect(await channel.send(place, outgoing("hi"))).toMatchObject({ kind: "sent" });
  fake.laterMs = 25 * 3_600_000;
  expect(await channel.files.send(place, FILE)).toMatchObject({ kind: "held" });
  expect(fake.posts.overLimit).toBe(2);
});

const json = (body) => () => Response.json(body);
const status = (code, headers) => () => new Response("", { status: code, headers });
const fault = (code) => () => Promise.reject(Object.assign(new Error("failed"), { code }));

test.each([
  ["no id", json({}), { kind: "sent", id: "key-1" }],
  ["ret -2", json({ ret: -2 }), { kind: "held" }],
  ["errcode -2", json({ ret: 0, errcode: -2 }), { kind: "held" }],
  ["-14 while the token works", json({ errcode: -14 }), { kind: "held" }],
  ["ret -1", json({ ret: -1 }), { kind: "retry" }],
  [
    "an unknown code",
    json({ ret: -9, errmsg: "no" }),
    { kind: "refused", remedy: "WeChat answered -9 (no).", markup: true },
  ],
  ["a code that is no number", json({ ret: "-2" }), { kind: "unconfirmed" }],
  ["an empty body", status(200), { kind: "unconfirmed" }],
  ["429", status(429, { "retry-after": "7" }), { kind: "retry", afterMs: 7000 }],
  ["504", status(504), { kind: "unconfirmed" }],
  ["a refused connection", fault("ECONNREFUSED"), { kind: "retry" }],
  ["a reset connection", fault("ECONNRESET"), { kind: "unconfirmed" }],
])("a send answered with %s", async (_what, answer, delivery) => {
  const { place, open } = await setUp();
  const channel = await open(intercepting("sendmessage", answer));
  expect(await channel.send(place, outgoing("**hi**"))).toMatchObject(delivery);
});

test("a send with an expired token waits for a new scan", async () => {
  const { fake, place, channel } = await setUp();
  fake.revoke();
  const waiting = { kind: "retry", reason: expect.stringContaining("foyer setup --scan wechat") };
  expect(await channel.send(place, outgoing("hi"))).toMatchObject(waiting);
  expect(await channel.files.send(place, FILE)).toMatchObject(waiting);
});

test("an outage leaves one send in doubt at most", async () => {
  const { fake, place, open } = await setUp();
  const channel = await open();
  const kindOfSend = async () => (await channel.send(place, outgoing("hi"))).kind;
  fake.unreachable = true;
  expect([await kindOfSend(), await kindOfSend(), await kindOfSend()]).toEqual([
    "unconfirmed",
    "retry",
    "retry",
  ]);
  fake.unreachable = false;
  expect(await kindOfSend()).toBe("sent");
});

test("a send that is never answered ends as unconfirmed", async () => {
  const { place, open } = await setUp();
  const channel = await open(intercepting("sendmessage", silence));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const delivery = channel.send(place, outgoing("hi"));
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await delivery).toMatchObject({ kind: "unconfirmed" });
});

test.each([
  ["a network error", (echo) => Promise.reject(new Error(echo))],
  ["a refusal", (echo) => Response.json({ ret: -9, errmsg: echo })],
])("%s that repeats the request leaks neither token", async (_what, answer) => {
  const { fake, ada, place, open } = await setUp();
  const [context] = fake.chats.get(ada.id).contexts;
  const network = intercepting("", () => answer(`${fake.settings.token} ${context}`));
  const channel = await open(network);

  const outcomes = await Promise.allSettled([
    wechat.check(fake.settings, network, never),
    listen(channel).ended,
    channel.send(place, outgoing("hi")),
    channel.files.send(place, FILE),
    channel.typing.show(place, "1"),
  ]);
  const printed = inspect(outcomes, { depth: null, showHidden: true });
  expect(printed).toContain("[hidden]");
  for (const secret of [fake.settings.token.split(":")[1], context]) expect(printed).not.toContain(secret);
});

test("the typing sign goes on and off with one ticket", async () => {
  const { fake, ada, place, channel } = await setUp();
  await channel.typing.show(place, "1");
  await channel.typing.show(place, "1");
  expect([...fake.showing]).toEqual([ada.id]);
  await channel.typing.hide(place, "1");
  expect([...fake.showing]).toEqual([]);
  expect(fake.calls.filter((path) => path === "getconfig")).toHaveLength(1);
});

test("the count of sends is a setting", async () => {
  const { channel, open } = await setUp();
  const parse = (sendsPerMessage) => wechat.settings.safeParse({ token: "t", sendsPerMessage }).data;
  expect([channel.window.sends, (await open(direct, parse("3"))).window.sends]).toEqual([8, 3]);
  expect(["0", "2.5", "many", ""].map(parse)).toEqual(Array(4).fill(undefined));
});

test("only a user's id leads to a direct chat", async () => {
  const { channel } = await setUp();
  expect(await channel.directChat("o9cq80A_b-c@im.wechat")).toBe("o9cq80A_b-c@im.wechat");
  await expect(channel.directChat("wxid_abc")).rejects.toMatchObject({ permanent: true });
});
