import { expect, test, vi } from "vitest";
import { png } from "../../support/team.ts";
import { direct, FILE, outgoing, setUp } from "./harness.ts";

const TOKEN = "POST /auth/v3/tenant_access_token/internal";

test.each([
  [230020, 400, { kind: "retry" }],
  [230049, 400, { kind: "retry" }],
  [2200, 500, { kind: "retry" }],
  [99991403, 429, { kind: "retry", afterMs: 600_000, reason: expect.stringContaining("month") }],
  [230002, 400, { kind: "refused", remedy: expect.stringContaining("Add the bot") }],
  [230028, 200, { kind: "refused", remedy: expect.stringContaining("content filter") }],
  [230025, 400, { kind: "refused", markup: true }],
])("code %i under HTTP %i", async (code, status, delivery) => {
  const { ada, channel, refuse } = await setUp();
  refuse("/messages", code, { status });
  expect(await channel.send({ chat: ada.id }, outgoing("hi"))).toMatchObject(delivery);
});

test("sends share one token, and a withdrawn one is replaced once", async () => {
  const { fake, ada, channel, callsTo } = await setUp();
  const sendThree = () => Promise.all([1, 2, 3].map(() => channel.send({ chat: ada.id }, outgoing("hi"))));
  await sendThree();
  expect(callsTo(TOKEN)).toHaveLength(1);

  fake.api.tokens.clear();
  await sendThree();
  expect([callsTo(TOKEN).length, fake.messages().length]).toEqual([2, 6]);

  fake.revoke();
  expect((await sendThree())[0]).toMatchObject({
    kind: "retry",
    reason: expect.stringContaining("App Secret"),
  });
});

test("a send that is never answered ends as unconfirmed", async () => {
  const { fake, ada, channel } = await setUp();
  await channel.send({ chat: ada.id }, outgoing("first"));
  const arrived = new Promise<void>((resolve) => {
    fake.onSend = () => {
      resolve();
      return "hang";
    };
  });

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    const delivery = channel.send({ chat: ada.id }, outgoing("second"));
    await arrived;
    await vi.advanceTimersByTimeAsync(30_000);
    expect(await delivery).toEqual({ kind: "unconfirmed", reason: "No answer from Feishu (timed out)." });
  } finally {
    vi.useRealTimers();
  }
});

test("a reply quotes only in a group, and arrives when its question or thread is gone", async () => {
  const { fake, ada, group, channel } = await setUp();
  const [asked, gone] = ["asked", "gone"].map((text) => fake.say({ from: ada, chat: group, text }));
  fake.recall(gone);

  await channel.send({ chat: group }, outgoing("a", { replyTo: asked.id }));
  await channel.send({ chat: group }, outgoing("b", { replyTo: gone.id }));
  await channel.send({ chat: group, thread: gone.id }, outgoing("c"));
  await channel.send({ chat: ada.id }, outgoing("d", { replyTo: fake.say({ from: ada, text: "hi" }).id }));
  expect(fake.messages().map(({ text, replyTo }) => [text, replyTo])).toEqual([
    ["a", asked.id],
    ["b", undefined],
    ["c", undefined],
    ["d", undefined],
  ]);
});

test("plain text keeps its buttons, and has no link previewed", async () => {
  const { fake, ada, channel } = await setUp();
  const buttons = [{ label: "Yes", value: "y" }];
  await channel.send({ chat: ada.id }, outgoing("**May I?**", { plain: true, buttons }));
  await channel.send({ chat: ada.id }, outgoing("https://x.io/secret", { plain: true }));

  expect(fake.messages()).toMatchObject([
    { text: "May I?", buttons: ["Yes"] },
    { text: "https://x.io/secret" },
  ]);
  expect(fake.unfurled).toEqual([]);
});

test("the fullest part fits in a request together with ten long buttons", async () => {
  const { ada, channel } = await setUp();
  const buttons = Array(10).fill({ label: "按钮", value: "x".repeat(channel.buttons.maxValueBytes) });
  const message = outgoing('"长" '.repeat(9000), { buttons });
  expect(await channel.send({ chat: ada.id }, message)).toMatchObject({ kind: "sent" });
});

test("an edit takes the buttons away, and removing twice is no failure", async () => {
  const { fake, ada, channel } = await setUp();
  const place = { chat: ada.id };
  await channel.send(place, outgoing("May I?", { buttons: [{ label: "Yes", value: "y" }] }));
  const [{ id }] = fake.messages();
  await channel.edits.apply(place, id, outgoing("Approved"));
  expect(fake.messages()).toMatchObject([{ text: "Approved", buttons: [] }]);

  await channel.edits.remove(place, id);
  expect([await channel.edits.remove(place, id), fake.messages()]).toEqual([{ kind: "sent", id }, []]);
});

test("the typing reaction is taken off again, and can be switched off", async () => {
  const { fake, ada, channel } = await setUp();
  const { id, chat } = fake.say({ from: ada, text: "hi" });
  await channel.typing.show({ chat }, id);
  expect(fake.world.message(id).reactions.size).toBe(1);
  await channel.typing.hide({ chat }, id);
  expect(fake.world.message(id).reactions.size).toBe(0);

  expect((await setUp(direct, { typing: "false" })).channel.typing).toBeUndefined();
});

test("the typing reactions that a crash left are taken off, whether or not their turn goes on", async () => {
  const { fake, ada, channel, open, kept } = await setUp();
  const [resumed, ended] = ["one", "two"].map((text) => fake.say({ from: ada, text }));
  const counts = () => [resumed, ended].map(({ id }) => fake.world.message(id).reactions.size);
  for (const { id, chat } of [resumed, ended]) await channel.typing.show({ chat }, id);

  const restarted = await open();
  await restarted.typing.show({ chat: resumed.chat }, resumed.id);
  expect(counts()).toEqual([1, 1]);
  await restarted.typing.hide({ chat: resumed.chat }, resumed.id);
  expect([counts(), kept.size]).toEqual([[0, 0], 0]);
});

test("a typing reaction that was taken off just before a crash is forgotten", async () => {
  const { fake, ada, channel, open, kept } = await setUp();
  const { id, chat } = fake.say({ from: ada, text: "hi" });
  await channel.typing.show({ chat }, id);
  const restarted = await open();
  await channel.typing.hide({ chat }, id);

  await restarted.typing.hide({ chat }, id);
  expect([fake.violations, kept.size]).toEqual([[], 0]);
});

test("a typing reaction whose removal met a rate limit is taken off at the next try", async () => {
  const { fake, ada, channel, refuse } = await setUp();
  const { id, chat } = fake.say({ from: ada, text: "hi" });
  await channel.typing.show({ chat }, id);
  refuse("/reactions", 230020);
  await expect(channel.typing.hide({ chat }, id)).rejects.toMatchObject({ permanent: false });

  fake.api.onCall = undefined;
  await channel.typing.hide({ chat }, id);
  expect(fake.world.message(id).reactions.size).toBe(0);
});

test("an image that Feishu cannot read goes as a file, once for its key", async () => {
  const { fake, ada, channel } = await setUp();
  const broken = { ...png(), key: "k", content: Buffer.from("no picture") };
  await channel.files.send({ chat: ada.id }, broken);
  await channel.files.send({ chat: ada.id }, broken);
  expect(fake.messages().map(({ id }) => fake.world.message(id).type)).toEqual(["file"]);
});

test("an empty file is refused, and a lost upload is no doubtful send", async () => {
  const { fake, ada, channel } = await setUp();
  const empty = { ...FILE, content: Buffer.alloc(0) };
  expect(await channel.files.send({ chat: ada.id }, empty)).toMatchObject({ kind: "refused" });

  fake.api.onCall = ({ route, response }) => route.endsWith("/files") && response.destroy();
  expect(await channel.files.send({ chat: ada.id }, FILE)).toMatchObject({ kind: "retry" });
});

test("a group's id is no direct chat", async () => {
  const { group, channel } = await setUp();
  await expect(channel.directChat(group)).rejects.toMatchObject({ permanent: true });
});
