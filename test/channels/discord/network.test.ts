import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { trustedUrl } from "../../../channels/discord/api.ts";
import { discord } from "../../../channels/discord/index.ts";
import { openNetwork } from "../../../channels/network.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { FILE, listen, never, outgoing, setUp, setUpListening } from "./harness.ts";

test("calls, the gateway socket, uploads and downloads all go through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const { fake, chat, channel, hear } = await setUpListening(await openNetwork(proxy.url));

  const [{ ref }] = (await hear({ files: [FILE] })).attachments;
  expect(await buffer(await channel.files.download(ref, never))).toEqual(FILE.content);
  await channel.send({ chat }, outgoing("hi"));
  await channel.files.send({ chat }, FILE);

  expect(fake.messages()).toMatchObject([{ text: "hi" }, { file: { content: FILE.content } }]);
  expect(proxy.requests.map((line) => line.replace(/\d{17,}/g, "ID").split("?")[0])).toEqual([
    "GET /api/v10/gateway/bot",
    "GET /api/v10/applications/@me",
    "GET /gateway",
    "GET /attachments/ID/ID/file",
    "POST /api/v10/channels/ID/messages",
    "POST /api/v10/channels/ID/messages",
  ]);
});

test("a file whose address has expired is fetched by a fresh one, until its message is gone", async () => {
  const { fake, channel, hear, reopen } = await setUpListening();
  const { id, attachments } = await hear({ files: [FILE] });
  const [{ ref }] = attachments;
  expect(ref).not.toContain(fake.world.signature);

  fake.world.signature = "second";
  await expect(channel.files.download(ref, never)).rejects.toMatchObject({ permanent: false });
  expect(await buffer(await channel.files.download(ref, never))).toEqual(FILE.content);
  fake.delete({ id });
  await expect((await reopen()).files.download(ref, never)).rejects.toMatchObject({ permanent: true });
});

test("a file over the limit is refused without a request", async () => {
  const { fake, chat, channel } = await setUp();
  const content = Buffer.alloc(channel.files.maxUploadBytes + 1);
  expect(await channel.files.send({ chat }, { ...FILE, content })).toMatchObject({ kind: "refused" });
  expect(fake.rest.calls).toEqual([]);
});

test.each([
  ["gateway", "wss://gateway-us-east1-b.discord.gg", undefined, "wss://gateway-us-east1-b.discord.gg/"],
  ["gateway", "wss://discord.gg.example", undefined, "wss://gateway.discord.gg/"],
  ["gateway", "ws://gateway.discord.gg", undefined, "wss://gateway.discord.gg/"],
  ["gateway", "nonsense", undefined, "wss://gateway.discord.gg/"],
  ["gateway", "wss://gateway.discord.gg", "http://127.0.0.1:1/api", "ws://127.0.0.1:1/"],
  ["gateway", "ws://127.0.0.1:2/ws", "http://127.0.0.1:1/api", "ws://127.0.0.1:2/ws"],
  ["files", "https://media.discordapp.net/a?hm=1", undefined, "https://media.discordapp.net/a?hm=1"],
  ["files", "https://other.example//b.example/a", undefined, "https://cdn.discordapp.com//b.example/a"],
  ["files", "https://cdn.discordapp.com/a?hm=1", "http://127.0.0.1:1/api", "http://127.0.0.1:1/a?hm=1"],
] as const)("the %s address %s with apiUrl %s becomes %s", (purpose, named, apiUrl, expected) => {
  expect(trustedUrl(named, purpose, { token: "t", apiUrl }).href).toBe(expected);
});

test.each([
  ["a network error", (secret) => Promise.reject(new Error(`bad header ${secret}`))],
  ["a refusal", (secret) => Response.json({ code: 50035, message: `bad ${secret}` }, { status: 400 })],
  ["a firewall's page", (secret) => new Response(secret, { status: 403 })],
  ["a page in place of an answer", (secret) => new Response(secret)],
])("%s with the token does not leak it", async (_, answer) => {
  const network = { fetch: async (_url, { headers }) => answer(headers.Authorization) };
  const { fake, ada, chat, channel } = await setUp(network);

  const outcomes = await Promise.allSettled([
    discord.check(fake.settings, network, never),
    listen(channel).ended,
    channel.send({ chat }, outgoing("hi")),
    channel.edits.apply({ chat }, "1", outgoing("hi")),
    channel.files.send({ chat }, FILE),
    channel.files.download("1/2/3", never),
    channel.history.chats(never),
    channel.directChat(ada.id),
  ]);
  const printed = inspect(outcomes, { depth: null, showHidden: true });
  expect(printed).toContain("Discord");
  expect(printed).not.toContain("'sent'");
  expect(printed).not.toContain(fake.settings.token);
});

test("a send that is never answered ends as unconfirmed, and leaves no timer", async () => {
  const silence = (_url, { signal }) =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const { chat, channel } = await setUp({ fetch: silence });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval"] });
  onTestFinished(() => void vi.useRealTimers());

  const delivery = channel.send({ chat }, outgoing("hi"));
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await delivery).toEqual({
    kind: "unconfirmed",
    reason: "No answer from Discord (timed out).",
  });
  expect(vi.getTimerCount()).toBe(0);
});
