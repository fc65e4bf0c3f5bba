import { expect, onTestFinished, test, vi } from "vitest";
import { gate } from "../../support/team.ts";
import { intercepting, open, outgoing, setUp, startFake } from "./harness.ts";

const routes = (fake) => fake.messages().map(({ route }) => route);

test("a send needs no session, in a direct chat or a group, and one token serves them all", async () => {
  const { fake, channel, place } = await setUp();
  const deliveries = [
    await channel.send(place, outgoing("**One**  \ntwo")),
    await channel.send({ chat: fake.group("Crew") }, outgoing("**Three**", { plain: true })),
  ];
  expect(fake.messages()).toMatchObject([{ text: "One\ntwo", title: "One two" }, { markup: "Three" }]);
  expect(deliveries).toEqual(fake.messages().map(({ id }) => ({ kind: "sent", id })));
  expect(fake.requests.filter((path) => path.endsWith("accessToken"))).toHaveLength(1);
});

test("the webhook is used while it is good, and not once its time is up", async () => {
  const { fake, channel, place, hear } = await setUp();
  await hear({ text: "hi" });
  await channel.send(place, outgoing("one"));
  await hear({}, { sessionWebhookExpiredTime: Date.now() + 1000 });
  await channel.send(place, outgoing("two"));
  expect(routes(fake)).toEqual(["webhook", "api"]);
});

test("a webhook on another host is never called", async () => {
  const { fake, channel, place, hear } = await setUp();
  const other = await startFake();
  await hear({}, { sessionWebhook: `${other.settings.apiUrl}/robot/sendBySession?session=1` });
  await channel.send(place, outgoing("hi"));
  expect([routes(fake), other.requests]).toEqual([["api"], []]);
});

test("a webhook send that may have arrived is not repeated by the other route", async () => {
  const { fake, channel, place, hear } = await setUp();
  await hear({ text: "hi" });
  fake.onSend = () => "lostAnswer";
  expect(await channel.send(place, outgoing("one"))).toMatchObject({ kind: "unconfirmed" });
  expect(routes(fake)).toEqual(["webhook"]);
});

test("someone without a staff id is answered by webhook, and otherwise once they write again", async () => {
  const { fake, channel, hear } = await setUp();
  const { chat } = await hear({ from: fake.user("Eve", { corpId: "dingother" }), text: "hi" });
  expect(await channel.send({ chat: chat.id }, outgoing("one"))).toMatchObject({ kind: "sent" });
  fake.world.sessions.clear();
  expect(await channel.send({ chat: chat.id }, outgoing("two"))).toMatchObject({ kind: "held" });
});

test("a failure inside a 200 is not taken for a send", async () => {
  const { fake, channel, ada, place } = await setUp();
  fake.robot.flowControlled.add(ada.id);
  expect(await channel.send(place, outgoing("hi"))).toMatchObject({ kind: "retry" });
  expect(await channel.send({ chat: "dm-nobody" }, outgoing("hi"))).toEqual({
    kind: "refused",
    remedy: expect.stringContaining("Check the user's id"),
  });
});

test.each([
  [403, { code: "Forbidden.AccessDenied.QpsLimitForApi" }, "retry", "QpsLimit"],
  [400, { code: "send.too.fast" }, "retry", "too.fast"],
  [403, { code: "Forbidden.AccessDenied.AccessTokenPermissionDenied" }, "refused", "Grant the app"],
  [403, { code: "Forbidden.AccessDenied.ApiCountLimitForOrg" }, "refused", "monthly quota"],
  [400, { code: "invalidParameter.robotCode.notExsit" }, "refused", "robot is published"],
  [403, "a firewall's page", "retry", "403"],
  [200, "a portal's page", "unconfirmed", "did not come from its API"],
  [200, {}, "unconfirmed", "names no message"],
])("%i %j ends as %s", async (status, body, kind, words) => {
  const { channel, place } = await setUp(intercepting("batchSend", () => Response.json(body, { status })));
  const delivery = await channel.send(place, outgoing("hi"));
  expect([delivery.kind, delivery.remedy ?? delivery.reason]).toEqual([kind, expect.stringContaining(words)]);
});

test("a token that DingTalk has dropped is replaced at the next attempt", async () => {
  const { fake, channel, place } = await setUp();
  fake.expireToken();
  expect((await channel.send(place, outgoing("hi"))).kind).toBe("retry");
  expect((await channel.send(place, outgoing("hi"))).kind).toBe("sent");
});

test("bad credentials keep a message waiting", async () => {
  const channel = await open((await startFake()).badSettings);
  const delivery = await channel.send({ chat: "dm-1" }, outgoing("hi"));
  expect(delivery).toEqual({ kind: "retry", reason: expect.stringContaining("foyer setup") });
});

test.each([
  ["accessToken", "retry"],
  ["batchSend", "unconfirmed"],
])("silence at %s times out as %s", async (fragment, kind) => {
  const asked = gate();
  const silent = intercepting(fragment, (_url, { signal }) => {
    asked.open();
    return new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  });
  const channel = await open((await startFake()).settings, silent);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());

  const delivery = channel.send({ chat: "dm-1" }, outgoing("hi"));
  await asked.opened;
  vi.advanceTimersByTime(30_000);
  expect(await delivery).toEqual({ kind, reason: expect.stringContaining("timed out") });
});
