import { createEmulator } from "emulate";
import { expect, onTestFinished, test } from "vitest";
import { download, never, openChannel, outgoing, post } from "./harness.ts";

const TOKEN = "test_token_admin";

/** An emulator that other people wrote, so that the adapter is not judged by our own fake alone. */
async function emulated() {
  const emulator = await createEmulator({ service: "slack", port: 0 });
  onTestFinished(() => emulator.close());
  const apiUrl = `${emulator.url}/api/`;

  async function ask(method: string, args: Record<string, string>) {
    const init = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` } };
    const response = await fetch(apiUrl + method, { ...init, body: new URLSearchParams(args) });
    return (await response.json()) as {
      permalink: string;
      channel: { id: string };
      message: { reactions?: unknown[] };
    };
  }

  const channel = await openChannel({ botToken: TOKEN, appToken: "unused", apiUrl });
  const created = await ask("conversations.create", { name: "ops" });
  return { channel, ask, chat: created.channel.id };
}

test("a post, a reply and an edit are read back and found by their keys", async () => {
  const { channel, chat } = await emulated();
  const thread = await post(channel, { chat }, outgoing("question", { key: "first" }));
  const place = { chat, thread };
  const reply = await post(channel, place, outgoing("draft", { buttons: [{ label: "Stop", value: "s" }] }));
  await channel.edits.apply(place, reply, outgoing("a &amp; b", { key: "final" }));

  expect(await channel.history.read({ chat }, 0, never)).toMatchObject([
    { id: thread, text: "question", thread: undefined, sender: { kind: "self" }, chat: { title: "ops" } },
    { id: reply, text: "a & b", thread },
  ]);
  expect(await channel.lookUp({ chat }, "first", 0)).toBe(thread);
  expect(await channel.lookUp(place, "final", 0)).toBe(reply);
  await channel.edits.remove(place, reply);
  expect(await channel.lookUp(place, "final", 0)).toBeUndefined();
});

test("a link is the one that Slack would give", async () => {
  const { channel, ask, chat } = await emulated();
  const thread = await post(channel, { chat }, outgoing("question"));
  const reply = await post(channel, { chat, thread }, outgoing("answer"));
  const { permalink } = await ask("chat.getPermalink", { channel: chat, message_ts: reply });

  const withoutHost = (link = "") => link.slice(link.indexOf("/archives/"));
  expect(withoutHost(await channel.linkTo({ chat, thread }, reply))).toBe(withoutHost(permalink));
});

test("the reaction comes and goes", async () => {
  const { channel, ask, chat } = await emulated();
  const timestamp = await post(channel, { chat }, outgoing("hi"));
  const reactions = async () => (await ask("reactions.get", { channel: chat, timestamp })).message.reactions;

  await channel.typing.show({ chat }, timestamp);
  expect(await reactions()).toMatchObject([{ name: "eyes" }]);
  await channel.typing.hide?.({ chat }, timestamp);
  expect((await reactions()) ?? []).toEqual([]);
});

test("an upload comes back byte for byte", async () => {
  const { channel, chat } = await emulated();
  const file = { key: "k", name: "data.bin", mediaType: "application/octet-stream" };
  const content = Buffer.from([0, 1, 254, 255]);
  expect(await channel.files.send({ chat }, { ...file, content })).toMatchObject({ kind: "sent" });

  const [message] = await channel.history.read({ chat }, 0, never);
  expect(await download(channel, message?.attachments[0]?.ref)).toEqual(content);
});

test("an unknown channel is refused", async () => {
  const { channel } = await emulated();
  expect(await channel.send({ chat: "CNOWHERE" }, outgoing("hi"))).toMatchObject({ kind: "refused" });
});
