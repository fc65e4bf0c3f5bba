import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { feishu } from "../../../channels/feishu/index.ts";
import { openNetwork } from "../../../channels/network.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { connect, FILE, listen, never, outgoing, setUp } from "./harness.ts";

test("calls, the socket, uploads and downloads all go through the proxy", async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const { fake, ada, channel, hear, ended } = await connect(await openNetwork(proxy.url));

  const [{ ref }] = (await hear({ files: [FILE] })).attachments;
  expect(await buffer(await channel.files.download(ref, never))).toEqual(FILE.content);
  await channel.files.send({ chat: ada.id }, FILE);
  expect(fake.messages()).toMatchObject([{ file: { content: FILE.content } }]);

  expect(proxy.requests.filter((line) => line.startsWith("GET /ws/"))).toHaveLength(1);
  expect(proxy.requests).toHaveLength(fake.api.calls.length + 1);
  await proxy.close();
  expect(await ended).toMatchObject({ message: "The connection to Feishu was lost." });
});

test.each([
  [undefined, "https://open.feishu.cn"],
  ["lark", "https://open.larksuite.com"],
] as const)("domain %s is %s", async (domain, origin) => {
  const origins: string[] = [];
  const fetch = async (url) => {
    origins.push(new URL(url).origin);
    return new Response(null, { status: 503 });
  };
  const settings = { appId: "cli_0123456789abcdef", appSecret: "s", domain };
  await expect(feishu.check(settings, { fetch }, never)).rejects.toMatchObject({ permanent: false });
  expect(origins).toEqual([origin]);
});

test.each([
  ["a network error", (request: string) => Promise.reject(new Error(request))],
  ["a refusal", async (request: string) => Response.json({ code: 230001, msg: request }, { status: 400 })],
])("%s that repeats the request leaks neither secret nor token", async (_what, answer) => {
  const { fake, ada, channel } = await setUp({
    fetch: (url, init) => (String(url).includes("/auth/") ? fetch(url, init) : answer(JSON.stringify(init))),
  });
  const outcomes = await Promise.allSettled([
    listen(channel).ended,
    channel.send({ chat: ada.id }, outgoing(fake.settings.appSecret)),
    channel.files.send({ chat: ada.id }, FILE),
    channel.files.download("file/om_1/file_1", never),
  ]);

  const printed = inspect(outcomes, { depth: null, showHidden: true });
  expect(printed).toContain("Bearer [hidden]");
  for (const secret of [fake.settings.appSecret, ...fake.api.tokens]) expect(printed).not.toContain(secret);
});

test("the file of a recalled message is given up", async () => {
  const { fake, ada, channel, hear } = await connect();
  const { id, attachments } = await hear({ files: [FILE] });
  fake.recall({ id, chat: ada.id });
  await expect(channel.files.download(attachments[0].ref, never)).rejects.toMatchObject({ permanent: true });
});
