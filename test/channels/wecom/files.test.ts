import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import { wecom } from "../../../channels/wecom/index.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { png } from "../../support/team.ts";
import { contentOf, fileOf, memoryNotes, never, setUp } from "./harness.ts";

async function receive({ fake, ada, heard }, content: string | Buffer) {
  const { attachments } = await heard(fake.say({ from: ada, files: [fileOf("data.bin", content)] }));
  return attachments[0];
}

test.each([0, 1, 16, 31, 32, 300_001])("a file of %i bytes is decrypted exactly", async (bytes) => {
  const setup = await setUp();
  const content = randomBytes(bytes);
  expect((await contentOf(setup.channel, await receive(setup, content))).equals(content)).toBe(true);
});

test("a file whose link has expired is still announced, and its download fails for good", async () => {
  const setup = await setUp();
  setup.fake.chats.media.expired = true;
  const attachment = await receive(setup, "late");

  expect(attachment.name).toBe("file");
  await expect(contentOf(setup.channel, attachment)).rejects.toMatchObject({
    message: expect.stringContaining("five minutes"),
    permanent: true,
  });
});

test("a download that breaks may be tried again, and its error does not hold the link", async () => {
  const setup = await setUp();
  const attachment = await receive(setup, "data");
  setup.fake.unreachable = true;
  await expect(contentOf(setup.channel, attachment)).rejects.toMatchObject({
    message: expect.not.stringContaining("sign="),
    permanent: false,
  });
});

test.each([
  ["a short key", Buffer.alloc(32), "c2hvcnQ"],
  ["wrong padding", Buffer.alloc(32), Buffer.alloc(32).toString("base64")],
  ["no content", Buffer.alloc(0), Buffer.alloc(32).toString("base64")],
])("a file with %s is an error, not garbage", async (_, ciphertext, aeskey) => {
  const { fake, channel } = await setUp({}, { fetch: async () => new Response(ciphertext) });
  const ref = JSON.stringify({ url: fake.chats.media.origin, aeskey });
  await expect(contentOf(channel, { ref })).rejects.toThrow("could not be decrypted");
});

test.each([
  ["ws://127.0.0.1:1", "https://files.invalid/a"],
  [undefined, "http://files.invalid/a"],
  [undefined, "no address"],
])("with `apiUrl` %j, %j is not fetched", async (apiUrl, url) => {
  const asked = [];
  const network = { fetch: async (link) => Response.json(asked.push(link)) };
  const channel = await wecom.open({ botId: "aib1", secret: "secret", apiUrl }, network, memoryNotes());
  await expect(contentOf(channel, { ref: JSON.stringify({ url }) })).rejects.toMatchObject({
    permanent: true,
  });
  expect(asked).toEqual([]);
});

test("the largest file goes out whole, and a larger or an empty one is refused unsent", async () => {
  const { fake, channel, place } = await setUp();
  const content = randomBytes(channel.files.maxUploadBytes + 1);
  for (const refused of [content, ""])
    expect(await channel.files.send(place, fileOf("a.bin", refused))).toMatchObject({ kind: "refused" });
  expect(fake.sockets.commands).toEqual(["aibot_subscribe"]);

  await channel.files.send(place, { ...fileOf("a.bin", ""), content: content.subarray(1) });
  expect(fake.messages()[0].file.content.equals(content.subarray(1))).toBe(true);
});

test("a picture goes as an image, and as a file when WeCom refuses that", async () => {
  const { fake, channel, place } = await setUp();
  await channel.files.send(place, { key: "key-1", ...png() });
  await channel.files.send(place, fileOf("broken.png", "not a picture", "image/png"));
  expect(fake.messages().map(({ file }) => file.mediaType)).toEqual(["image/*", "application/octet-stream"]);
});

test("an upload that loses its connection is safe to repeat, and the SDK does not repeat it", async () => {
  const { fake, channel, place } = await setUp();
  fake.sockets.onFrame = ({ cmd }) => void (cmd.endsWith("chunk") && fake.sockets.drop());
  expect(await channel.files.send(place, fileOf("a.txt", "figures"))).toMatchObject({ kind: "retry" });
  expect(fake.sockets.commands.slice(1)).toEqual(["aibot_upload_media_init", "aibot_upload_media_chunk"]);
});

test("the socket, a file's name and content, and the check all pass through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const network = await openNetwork(proxy.url);
  const setup = await setUp({}, network);

  expect(String(await contentOf(setup.channel, await receive(setup, "data")))).toBe("data");
  await wecom.check(setup.fake.settings, network, never);
  expect(proxy.requests.map((line) => line.split("/", 2).join("/"))).toEqual([
    "GET /",
    "GET /media",
    "GET /media",
    "POST /cgi-bin",
  ]);
});
