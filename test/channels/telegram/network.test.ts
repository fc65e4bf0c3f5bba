import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import { telegram } from "../../../channels/telegram/index.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { hear, intercepting, listen, never, open, outgoing, refusal, setUp } from "./harness.ts";

const FILE = { key: "k", name: "a.txt", mediaType: "text/plain", content: Buffer.from("hello") };

function tokenOf(url: string): string {
  return /bot([^/]+)/.exec(url)?.[1] ?? "";
}

test.each<[string, (url: string) => Response | Promise<Response>]>([
  ["a network error with the URL", (url) => Promise.reject(new Error(`request to ${url} failed`))],
  ["a network error with the token", (url) => Promise.reject(new Error(`bad ${tokenOf(url)}`))],
  ["a refusal with the URL", (url) => refusal(400, `Bad Request: ${url}`)],
  ["a refusal with the encoded URL", (url) => refusal(500, encodeURIComponent(url))],
  ["a page with the URL", (url) => new Response(url, { status: 502 })],
])("%s does not leak the token", async (_what, answer) => {
  const { fake, ada } = await setUp();
  const network = intercepting("/bot", answer);
  const channel = await open(fake.settings, network);
  const place = { chat: ada.id };

  const outcomes = await Promise.allSettled([
    telegram.check(fake.settings, network, never),
    listen(channel).ended,
    channel.send(place, outgoing("hi")),
    channel.edits.apply(place, "1", outgoing("hi")),
    channel.edits.remove(place, "1"),
    channel.typing.show(place, "1"),
    channel.files.send(place, FILE),
    channel.files.download("ref", never),
  ]);
  const printed = inspect(outcomes, { depth: null, showHidden: true });
  expect(printed).toMatch(/Telegram answered|No answer from Telegram/);
  expect(printed).not.toContain(fake.settings.token.split(":")[1]);
});

test("a download that breaks off does not leak the token", async () => {
  const setup = await setUp();
  const ref = (await hear(setup, { files: [FILE] })).attachments[0]?.ref ?? "";
  const network = intercepting("/file/", (url) => {
    return new Response(new ReadableStream({ pull: (stream) => stream.error(new Error(`lost ${url}`)) }));
  });
  const chunks = await (await open(setup.fake.settings, network)).files.download(ref, never);

  const error = await buffer(chunks).catch((thrown: unknown) => thrown);
  expect(error).toMatchObject({ permanent: false });
  expect(inspect(error, { depth: null })).not.toContain(setup.fake.settings.token);
});

test("calls, polls, uploads and downloads all go through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const { fake, ada } = await setUp();
  const channel = await open(fake.settings, await openNetwork(proxy.url));

  const ref = (await hear({ fake, ada, channel }, { files: [FILE] })).attachments[0]?.ref ?? "";
  expect(await buffer(await channel.files.download(ref, never))).toEqual(FILE.content);
  await channel.send({ chat: ada.id }, outgoing("hi"));
  await channel.files.send({ chat: ada.id }, FILE);

  expect(fake.messages()).toMatchObject([{ text: "hi" }, { file: { content: FILE.content } }]);
  expect(new Set(proxy.requests.map((line) => line.split("/").at(-1)))).toEqual(
    new Set(["getMe", "getUpdates", "getFile", ref, "sendMessage", "sendDocument"]),
  );
});
