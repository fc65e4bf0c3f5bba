import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { hostsFor } from "../../../channels/dingtalk/api.ts";
import { dingtalk } from "../../../channels/dingtalk/index.ts";
import { openNetwork } from "../../../channels/network.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { FILE, intercepting, listen, never, outgoing, setUp } from "./harness.ts";

test("calls, the socket, the webhook, uploads and downloads all go through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const { fake, channel, place, hear } = await setUp(await openNetwork(proxy.url));

  const [{ ref }] = (await hear({ files: [FILE] })).attachments;
  expect(await buffer(await channel.files.download(ref, never))).toEqual(FILE.content);
  await channel.send(place, outgoing("hi"));
  await channel.files.send(place, FILE);

  expect(fake.messages()).toMatchObject([{ text: "hi" }, { file: { content: FILE.content } }]);
  const proxied = proxy.requests.map((line) => /\/[^?]*/.exec(line)[0]);
  expect(proxied.sort()).toEqual([...fake.requests, "/connect"].sort());
});

test.each([
  ["a network error", (echo) => Promise.reject(new Error(echo))],
  ["a refusal", (echo) => Response.json({ code: "bad", message: echo }, { status: 500 })],
  ["a refusal inside a 200", (echo) => Response.json({ errcode: -1, errmsg: echo })],
])("%s that quotes the request leaks no secret", async (_what, answer) => {
  let isBroken = false;
  const network = intercepting("/", (url, { headers = {}, body }) => {
    const { appSecret, clientSecret } = typeof body === "string" ? JSON.parse(body) : {};
    const echo = [new URL(url).search, headers["x-acs-dingtalk-access-token"], appSecret, clientSecret];
    return isBroken && answer(echo.join(" "));
  });
  const { fake, channel, place, hear } = await setUp(network);
  await hear({ text: "hi" });
  isBroken = true;

  const outcomes = await Promise.allSettled([
    dingtalk.check(fake.settings, network, never),
    listen(channel).ended,
    channel.send(place, outgoing("by webhook")),
    channel.send({ chat: "dm-1" }, outgoing("by API")),
    channel.send(place, outgoing("by card", { draft: true })),
    channel.files.send(place, FILE),
    channel.files.download("code", never),
  ]);
  const printed = inspect(outcomes, { depth: null, showHidden: true });
  expect(printed.match(/\[hidden\]/g).length).toBeGreaterThanOrEqual(outcomes.length);
  for (const secret of [fake.settings.clientSecret, fake.world.accessToken, ...fake.world.sessions.keys()])
    expect(printed).not.toContain(secret);
});

test("without `apiUrl`, only DingTalk's own hosts are trusted, and only over TLS", () => {
  const { webhook, socket, download } = hostsFor(undefined);
  expect(webhook("https://oapi.dingtalk.com/robot/sendBySession?session=1")).toBeDefined();
  expect(socket("wss://wss-open-connection.dingtalk.com:443/connect")).toBeDefined();
  expect(download("http://files.example/a?s=1").href).toBe("https://files.example/a?s=1");
  expect([
    webhook("https://oapi.dingtalk.com.example/robot"),
    webhook("http://oapi.dingtalk.com/robot"),
    socket("wss://dingtalk.com.example/connect"),
    socket("ws://wss-open-connection.dingtalk.com/connect"),
    download("not an address"),
  ]).toEqual(Array(5).fill(undefined));
});
