import { inspect } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { slack } from "../../../channels/slack/index.ts";
import { serve } from "../../fakes/http.ts";
import type { CallFault } from "../../fakes/slack/index.ts";
import { connected, download, never, outgoing, post, workspace } from "./harness.ts";

const report = { key: "k", name: "q3 été.csv", mediaType: "text/csv", content: Buffer.from([0, 255, 10]) };

describe("sending", () => {
  test("formatted text arrives without a preview or a ping", async () => {
    const { fake, channel, ops } = await workspace();
    for (const part of channel.format("**Done** <!channel>, see [the log](https://a.example/?s=1)")) {
      await post(channel, { chat: ops }, { key: "k", part });
    }
    expect(fake.messages(ops)[0]?.text).toContain("Done <!channel>, see the log");
    expect([fake.unfurled, fake.pings, fake.violations]).toEqual([[], [], []]);
  });

  test("a card of full length keeps its text and all its buttons", async () => {
    const { fake, channel, ops } = await workspace();
    const buttons = Array.from({ length: 30 }, (_, n) => ({ label: "😀".repeat(n + 20), value: `v${n}` }));
    await post(channel, { chat: ops }, outgoing("x".repeat(4000), { buttons }));
    expect(fake.messages(ops)[0]?.text).toHaveLength(4000);
    expect(fake.messages(ops)[0]?.buttons).toHaveLength(30);
    expect(fake.messages(ops)[0]?.buttons.at(-1)).toBe("😀".repeat(37));
  });

  test.each<[CallFault, object]>([
    [{ retryAfterSeconds: 3 }, { kind: "retry", afterMs: 3000 }],
    [{ status: 429 }, { kind: "retry", afterMs: 10_000 }],
    [{ status: 403 }, { kind: "retry" }],
    [{ error: "service_unavailable" }, { kind: "retry" }],
    [{ error: "token_revoked" }, { kind: "retry", reason: expect.stringContaining("botToken") }],
    [{ status: 502 }, { kind: "unconfirmed" }],
    [{ status: 200, body: "ok" }, { kind: "unconfirmed" }],
    [{ error: "internal_error" }, { kind: "unconfirmed" }],
    ["lostAnswer", { kind: "unconfirmed" }],
    [{ error: "not_in_channel" }, { kind: "refused", remedy: expect.stringContaining("/invite") }],
    [{ error: "brand_new" }, { kind: "refused", remedy: expect.stringContaining("brand_new") }],
  ])("%j ends in one attempt as %j", async (fault, delivery) => {
    const { fake, channel, ops } = await workspace();
    fake.onCall = () => fault;
    expect(await channel.send({ chat: ops }, outgoing("hi"))).toMatchObject(delivery);
    expect(fake.calls).toHaveLength(1);
  });

  test("a request that never left can be retried", async () => {
    const { fake, ops } = await workspace();
    const refused = Object.assign(new Error("connect refused"), { code: "ECONNREFUSED" });
    const channel = await slack.open(fake.settings, { fetch: () => Promise.reject(refused) });
    expect(await channel.send({ chat: ops }, outgoing("hi"))).toMatchObject({ kind: "retry" });
  });

  test("refused markup goes through as plain text", async () => {
    const { fake, channel, ops } = await workspace();
    fake.onSend = () => "badMarkup";
    const part = { markup: "*a*", plain: "_a_ &lt; b", hasLinks: false };
    expect(await channel.send({ chat: ops }, { key: "k", part })).toMatchObject({ markup: true });
    await post(channel, { chat: ops }, { key: "k", part, plain: true });
    expect(fake.messages(ops)).toMatchObject([{ text: "_a_ < b" }]);
  });

  test("a missing scope holds a reply back, but refuses a file", async () => {
    const { fake, channel, ops } = await workspace();
    fake.scopes.clear();
    expect(await channel.send({ chat: ops }, outgoing("hi"))).toMatchObject({ kind: "retry" });
    expect(await channel.files.send({ chat: ops }, report)).toEqual({
      kind: "refused",
      remedy: expect.stringContaining("files:write"),
    });
  });

  test("no failure repeats a token", async () => {
    const { fake, channel, ops } = await workspace();
    const { botToken, appToken, apiUrl } = fake.settings;
    const leak = `Bearer ${botToken} ${appToken}`;
    const broken = await slack.open(fake.settings, { fetch: () => Promise.reject(new Error(leak)) });
    const caught = (error: unknown) => error;
    const results = [
      await broken.send({ chat: ops }, outgoing("hi")),
      await broken.files?.download(apiUrl, never).catch(caught),
    ];
    for (const fault of [{ error: leak }, { status: 200, body: leak }, { status: 500, body: leak }]) {
      fake.onCall = () => fault;
      results.push(
        await channel.send({ chat: ops }, outgoing("hi")),
        await channel.members(ops).catch(caught),
      );
    }
    const printed = inspect(results, { depth: null, showHidden: true });
    expect(printed).toContain("Bearer [botToken] [appToken]");
    expect(printed).not.toMatch(/xoxb-|xapp-/);
  });

  test("a direct chat is opened for a known user only", async () => {
    const { fake, channel, ada } = await workspace();
    expect(await channel.directChat(ada.id)).toBe(fake.direct(ada));
    await expect(channel.directChat("UNOBODY")).rejects.toMatchObject({ permanent: true });
  });

  test("the eyes come and go", async () => {
    const { fake, channel, ada } = await workspace();
    const said = fake.say({ from: ada, text: "hi" });
    await channel.typing.show(said, said.id);
    expect(fake.reactions(said)).toEqual(["eyes"]);
    await channel.typing.hide?.(said, said.id);
    expect(fake.reactions(said)).toEqual([]);
  });
});

describe("editing", () => {
  test("an edit replaces text, buttons and key", async () => {
    const { fake, channel, ops } = await workspace();
    const place = { chat: ops };
    const id = await post(channel, place, outgoing("May I?", { buttons: [{ label: "Yes", value: "y" }] }));
    expect(await channel.edits.apply(place, id, outgoing("Done", { key: "key-2" }))).toEqual({
      kind: "sent",
      id,
    });
    expect(fake.messages(ops)).toMatchObject([{ versions: ["May I?", "Done"], buttons: [] }]);
    expect(await channel.lookUp(place, "key-2", 0)).toBe(id);
  });

  test.each([outgoing("<https://a.example|a>"), outgoing("*a*", { plain: true })])(
    "$part.markup is refused without a request",
    async (message) => {
      const { fake, channel, ops } = await workspace();
      expect(await channel.edits.apply({ chat: ops }, "1.1", message)).toMatchObject({ kind: "refused" });
      expect(fake.calls).toEqual([]);
    },
  );

  test("an edit whose answer was lost can simply be repeated", async () => {
    const { fake, channel, ops } = await workspace();
    const id = await post(channel, { chat: ops }, outgoing("a"));
    fake.onCall = () => "lostAnswer";
    expect(await channel.edits.apply({ chat: ops }, id, outgoing("b"))).toMatchObject({ kind: "retry" });
  });

  test("a message that is gone counts as removed, and cannot be edited", async () => {
    const { fake, channel, ops } = await workspace();
    const id = await post(channel, { chat: ops }, outgoing("a"));
    await channel.edits.remove({ chat: ops }, id);
    expect(fake.messages(ops)).toEqual([]);
    expect(await channel.edits.remove({ chat: ops }, id)).toEqual({ kind: "sent", id });
    expect(await channel.edits.apply({ chat: ops }, id, outgoing("b"))).toMatchObject({ kind: "refused" });
  });
});

describe("files", () => {
  test("an upload lands in its thread", async () => {
    const { fake, channel, ada, ops } = await workspace();
    const thread = fake.say({ from: ada, chat: ops, text: "the figures?" }).id;
    expect(await channel.files.send({ chat: ops, thread }, report)).toMatchObject({ kind: "sent" });
    expect(fake.messages(ops)).toMatchObject([
      { thread, file: { name: report.name, content: report.content } },
    ]);
  });

  test.each([
    ["files.getUploadURLExternal", "retry"],
    ["files.completeUploadExternal", "unconfirmed"],
  ])("a lost answer to %s ends as %s", async (step, kind) => {
    const { fake, channel, ops } = await workspace();
    fake.onCall = (method) => (method === step ? "lostAnswer" : undefined);
    expect(await channel.files.send({ chat: ops }, report)).toMatchObject({ kind });
  });

  test("an empty file is refused", async () => {
    const { channel, ops } = await workspace();
    const empty = { ...report, content: Buffer.alloc(0) };
    expect(await channel.files.send({ chat: ops }, empty)).toMatchObject({ kind: "refused" });
  });

  test("an HTML file is downloaded, and the login page is not", async () => {
    const { fake, channel, inbox, ada } = await connected();
    const page = { name: "a.html", mediaType: "text/html", content: Buffer.from("<p>hi</p>") };
    const ref = (await inbox.received(fake.say({ from: ada, files: [page] })))?.attachments[0]?.ref;
    expect(await download(channel, ref)).toEqual(page.content);

    fake.scopes.delete("files:read");
    const failure = { permanent: true, message: expect.stringContaining("files:read") };
    await expect(download(channel, ref)).rejects.toMatchObject(failure);
  });

  test("a download reaches no other host, not even by a redirect", async () => {
    let visits = 0;
    const elsewhere = await serve((_request, response) => response.end(String(++visits)));
    const host = await serve((request, response) => {
      response.writeHead(302, { location: request.url === "/loop" ? "/loop" : elsewhere.url }).end();
    });
    onTestFinished(async () => void (await Promise.all([elsewhere.close(), host.close()])));
    const { channel } = await workspace({ settings: { apiUrl: `${host.url}/api` } });

    for (const ref of [elsewhere.url, `${host.url}/away`, `${host.url}/loop`, "not an address"]) {
      await expect(download(channel, ref)).rejects.toMatchObject({ permanent: true });
    }
    expect(visits).toBe(0);
  });

  test("a download that breaks off can be tried again", async () => {
    const host = await serve((_request, response) => response.write("half", () => response.destroy()));
    onTestFinished(() => host.close());
    const { channel } = await workspace({ settings: { apiUrl: host.url } });
    await expect(download(channel, `${host.url}/file`)).rejects.toMatchObject({ permanent: false });
  });
});
