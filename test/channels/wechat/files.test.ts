import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import { serve } from "../../fakes/http.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { png } from "../../support/team.ts";
import { direct, everyHost, FILE, intercepting, never, outgoing, setUp } from "./harness.ts";

const fetched = async (channel, { attachments }, signal = never) =>
  buffer(await channel.files.download(attachments[0].ref, signal));

test.each(["hex", "raw", "aeskey", "none"])("an image whose key is given as %s is read", async (keys) => {
  const { fake, ada, channel, hear } = await setUp();
  fake.cdn.keys = keys;
  const [message] = await hear(fake.say({ from: ada, files: [png()] }));
  expect(await fetched(channel, message)).toEqual(png().content);
});

test.each([
  [32, true],
  [300_001, false],
])("%i bytes go both ways, also after a restart (whole addresses: %s)", async (size, fullUrls) => {
  const { fake, ada, place, channel, open, hear } = await setUp();
  fake.cdn.fullUrls = fullUrls;
  const file = { ...FILE, content: randomBytes(size) };
  const [message] = await hear(fake.say({ from: ada, files: [file] }));
  expect(message.attachments[0].bytes).toBe(size);
  expect((await fetched(await open(), message)).equals(file.content)).toBe(true);

  await channel.files.send(place, file);
  await channel.files.send(place, { ...file, mediaType: "image/png" });
  const sent = fake.messages().map((post) => [post.file.name, post.file.content.equals(file.content)]);
  expect(sent).toEqual([
    ["a.txt", true],
    ["", true],
  ]);
});

test("a ref shows neither address nor key, and is of no use under another token", async () => {
  const { fake, ada, open, hear } = await setUp();
  const item = fake.itemFor(FILE);
  const [message] = await hear(fake.sayItems(ada, [item]));
  const { ref } = message.attachments[0];
  for (const part of [atob(item.file_item.media.aes_key), "download"])
    expect(ref + Buffer.from(ref, "base64url")).not.toContain(part);
  await expect(fetched(await open(direct, fake.badSettings), message)).rejects.toMatchObject({
    permanent: true,
  });
});

test.each([
  ["https://cdn2.weixin.qq.com", undefined, "cdn2.weixin.qq.com"],
  ["https://weixin.qq.com.invalid", undefined, "novac2c.cdn.weixin.qq.com"],
  ["http://cdn2.weixin.qq.com", "https://ilinkai2.weixin.qq.com", "novac2c.cdn.weixin.qq.com"],
  ["https://cdn2.weixin.qq.com", "https://relay.invalid", "relay.invalid"],
])("a file at %s, with apiUrl %s, is fetched from %s", async (origin, apiUrl, host) => {
  const { fake, ada, open, hear } = await setUp();
  const item = fake.itemFor(FILE);
  item.file_item.media.full_url = item.file_item.media.full_url.replace(fake.settings.apiUrl, origin);
  const [message] = await hear(fake.sayItems(ada, [item]));

  const network = everyHost(fake);
  expect(await fetched(await open(network, { apiUrl }), message)).toEqual(FILE.content);
  expect(network.hosts).toEqual([host]);
});

test.each([
  ["a 404", () => new Response("", { status: 404 }), true],
  ["a 503", () => new Response("", { status: 503 }), false],
  ["bytes that do not decrypt", () => new Response("short"), true],
  [
    "a broken stream",
    () => new Response(new ReadableStream({ pull: (stream) => stream.error(new Error("lost")) })),
    false,
  ],
])("a download that meets %s says whether to try again", async (_what, answer, permanent) => {
  const { fake, ada, open, hear } = await setUp();
  const [message] = await hear(fake.say({ from: ada, files: [FILE] }));
  await expect(fetched(await open(intercepting("/download", answer)), message)).rejects.toMatchObject({
    permanent,
  });
});

test("a download is redirected only among WeChat's own hosts", async () => {
  const { fake, ada, open, hear } = await setUp();
  const [message] = await hear(fake.say({ from: ada, files: [FILE] }));
  const detour = await serve((request, response) =>
    response.writeHead(302, { location: onward + request.url }).end(),
  );
  onTestFinished(() => detour.close());
  const viaDetour = (url, init) =>
    fetch(requests++ === 0 ? url.replace(fake.settings.apiUrl, detour.url) : url, init);
  const channel = await open({ fetch: viaDetour });

  let [onward, requests] = [fake.settings.apiUrl, 0];
  expect(await fetched(channel, message)).toEqual(FILE.content);
  [onward, requests] = [fake.settings.apiUrl.replace("127.0.0.1", "localhost"), 0];
  await expect(fetched(channel, message)).rejects.toThrow("HTTP 302");
});

test("a download ends with its signal", async () => {
  const { fake, ada, channel, hear } = await setUp();
  const [message] = await hear(fake.say({ from: ada, files: [FILE] }));
  await expect(fetched(channel, message, AbortSignal.abort())).rejects.toMatchObject({ permanent: false });
});

test.each([
  ["a 403", "/c2c/upload", () => new Response("", { status: 403 }), "refused"],
  ["a 503", "/c2c/upload", () => new Response("", { status: 503 }), "retry"],
  ["no receipt", "/c2c/upload", () => new Response(""), "retry"],
  ["a lost answer", "/c2c/upload", () => Promise.reject(new Error("reset")), "retry"],
  ["no place for it", "getuploadurl", () => Response.json({ ret: 0 }), "refused"],
])("an upload that meets %s posts nothing", async (_what, path, answer, kind) => {
  const { fake, place, open } = await setUp();
  const channel = await open(intercepting(path, answer));
  expect(await channel.files.send(place, FILE)).toMatchObject({ kind });
  expect(fake.messages()).toEqual([]);
});

test("an empty file is refused", async () => {
  const { place, channel } = await setUp();
  expect(await channel.files.send(place, { ...FILE, content: Buffer.alloc(0) })).toMatchObject({
    kind: "refused",
  });
});

test("polls, sends, uploads and downloads all go through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const { fake, ada, place, open, hear } = await setUp();
  const channel = await open(await openNetwork(proxy.url));

  const [message] = await hear(fake.say({ from: ada, files: [FILE] }), channel);
  expect(await fetched(channel, message)).toEqual(FILE.content);
  await channel.send(place, outgoing("hi"));
  await channel.files.send(place, FILE);

  expect(fake.messages()).toMatchObject([{ text: "hi" }, { file: { content: FILE.content } }]);
  const paths = new Set(proxy.requests.map((line) => /(\w+)(?:\?|$)/.exec(line)[1]));
  expect([...paths]).toEqual([
    "notifystart",
    "getupdates",
    "download",
    "sendmessage",
    "getuploadurl",
    "upload",
  ]);
});
