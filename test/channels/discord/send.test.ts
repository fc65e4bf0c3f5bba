import { expect, test } from "vitest";
import { Refusal } from "../../fakes/discord/refusal.ts";
import { TYPES } from "../../fakes/discord/world.ts";
import { FILE, outgoing, setUp } from "./harness.ts";

/** Ada has asked in the group, and the answer is due in a thread that does not exist yet. */
async function asked(text = "when is lunch?") {
  const setup = await setUp();
  const { fake, ada, chat, channel } = setup;
  const question = fake.say({ from: ada, chat, mention: true, text });
  const place = { chat, thread: channel.threads.under(question.id) };
  const answer = (markup = "At noon.") => channel.send(place, outgoing(markup, { replyTo: question.id }));
  return { ...setup, question, place, answer };
}

test("the first send creates the thread, named after the question", async () => {
  const { fake, channel, chat, place, question, answer } = await asked();
  await channel.typing.show(place, question.id);
  expect([fake.typing, fake.world.channels.has(place.thread)]).toEqual([[chat], false]);

  await Promise.all([answer(), channel.files.send(place, FILE)]);
  expect(fake.world.channel(place.thread).name).toBe("when is lunch?");
  expect(fake.messages()).toMatchObject(Array(2).fill({ ...place, replyTo: undefined }));
});

test.each([
  ["", "Ada"],
  ["🎉".repeat(200), `${"🎉".repeat(29)}…`],
])("a thread's name is never empty or too long", async (text, name) => {
  const { fake, place, answer } = await asked(text);
  await answer();
  expect(fake.world.channel(place.thread).name).toBe(name);
});

test.each(["createThreads", "sendInThreads"] as const)(
  "without %s, the answer is a reply in the channel, and can be changed there",
  async (right) => {
    const { fake, channel, place, question, answer } = await asked();
    fake.world.withheld.add(right);
    const { id } = await answer();
    expect(await channel.edits.apply(place, id, outgoing("At one."))).toEqual({ kind: "sent", id });
    expect(fake.messages()).toEqual([expect.objectContaining({ text: "At one.", replyTo: question.id })]);
    expect(fake.messages()[0].thread).toBeUndefined();

    await channel.edits.remove(place, id);
    expect(fake.messages()).toEqual([]);
    expect(fake.pings).toEqual([]);
  },
);

test("an answer arrives when its question is gone, or history is closed to the bot", async () => {
  const { fake, question, answer } = await asked();
  fake.world.withheld.add("readHistory");
  await answer("one");
  fake.world.withheld.clear();
  fake.delete(question);
  await answer("two");
  expect(fake.messages().map(({ text }) => text)).toEqual(["one", "two"]);
});

test("a thread that fails to be created just now is tried again, not given up", async () => {
  const { fake, answer } = await asked();
  fake.rest.onCall = (call) => (call.endsWith("/threads") ? new Refusal(500, 0, "Oops") : undefined);
  expect(await answer()).toMatchObject({ kind: "retry" });
  expect(fake.messages()).toEqual([]);
});

test("words for a private or a locked thread never go to its channel", async () => {
  const { fake, ada, chat, channel, place, answer } = await asked();
  await answer();
  fake.world.channel(place.thread).thread_metadata.locked = true;
  expect(await answer()).toMatchObject({ kind: "refused", remedy: expect.stringContaining("Unlock") });

  fake.world.withheld.add("sendInThreads");
  const thread = fake.privateThread(chat, "salaries", [ada]);
  expect(await channel.send({ chat, thread }, outgoing("secret"))).toMatchObject({ kind: "refused" });
  expect(fake.messages()).toHaveLength(1);
});

test("a reply points at its question in a group, and not in a direct chat", async () => {
  const { fake, ada, chat, channel } = await setUp();
  const questions = [fake.say({ from: ada, chat, text: "?" }), fake.say({ from: ada, text: "?" })];
  for (const { id, chat } of questions) await channel.send({ chat }, outgoing("!", { replyTo: id }));
  expect(fake.messages().map(({ replyTo }) => replyTo)).toEqual([questions[0].id, undefined]);
});

test("posts and edits ping nobody, even from inside code", async () => {
  const { fake, ada, chat, channel } = await setUp();
  const loud = outgoing(`\`@everyone <@${ada.id}> <@&1>\` <https://example.com/>`);
  const { id } = await channel.send({ chat }, loud);
  await channel.edits.apply({ chat }, id, loud);
  expect(fake.messages()[0].versions).toHaveLength(2);
  expect([fake.pings, fake.unfurled]).toEqual([[], []]);
});

test("buttons go in rows, and an edit without any takes them away", async () => {
  const { fake, chat, channel } = await setUp();
  const buttons = Array.from({ length: 7 }, (_, index) => ({
    label: "x".repeat(90),
    value: `/pick ${index}`,
  }));
  const { id } = await channel.send({ chat }, outgoing("Pick", { buttons }));
  expect(fake.messages()[0].buttons).toHaveLength(7);
  await channel.edits.apply({ chat }, id, outgoing("Picked"));
  expect(fake.messages()[0].buttons).toEqual([]);
});

test("a message that is gone counts as removed, and cannot be edited", async () => {
  const { fake, chat, channel } = await setUp();
  const id = fake.world.newId();
  expect(await channel.edits.remove({ chat }, id)).toEqual({ kind: "sent", id });
  expect(await channel.edits.apply({ chat }, id, outgoing("x"))).toMatchObject({ kind: "refused" });
});

test.each([
  [{ status: 500 }, { kind: "retry" }],
  [{ status: 502 }, { kind: "unconfirmed" }],
  [{ retryAfterSeconds: 7 }, { kind: "retry", afterMs: 7000 }],
  ["lostAnswer", { kind: "unconfirmed" }],
  ["badMarkup", { kind: "refused", markup: true }],
  [
    "forbidden",
    { kind: "refused", markup: undefined, remedy: expect.stringContaining("allow direct messages") },
  ],
])("the fault %j is tried once, and ends as %j", async (fault, delivery) => {
  const { fake, chat, channel } = await setUp();
  fake.onSend = () => fault;
  expect(await channel.send({ chat }, outgoing("**hi**"))).toMatchObject(delivery);
  expect(fake.rest.calls).toHaveLength(1);
});

test("a refused token is waited out, and does not spoil later sends", async () => {
  const { fake, chat, channel } = await setUp();
  fake.revoke();
  expect(await channel.send({ chat }, outgoing("hi"))).toMatchObject({
    kind: "retry",
    reason: expect.stringContaining("Reset Token"),
  });
  fake.world.isRevoked = false;
  expect(await channel.send({ chat }, outgoing("hi"))).toMatchObject({ kind: "sent" });
});

test("a forum and an unknown person are refused with a remedy", async () => {
  const { fake, channel } = await setUp();
  const forum = fake.group("ideas", undefined, TYPES.forum);
  expect((await channel.send({ chat: forum }, outgoing("hi"))).remedy).toContain("inside its posts");
  await expect(channel.directChat("1")).rejects.toMatchObject({
    permanent: true,
    message: expect.stringContaining("person's id"),
  });
});

test("a repeated key posts once, for text and for a file", async () => {
  const { fake, chat, channel } = await setUp();
  const message = outgoing("hi");
  expect(await channel.send({ chat }, message)).toEqual(await channel.send({ chat }, message));
  expect(await channel.files.send({ chat }, FILE)).toEqual(await channel.files.send({ chat }, FILE));
  expect(fake.messages()).toHaveLength(2);
});

test.each([false, true])(
  "a send whose answer was lost is found after a restart (thread refused: %s)",
  async (isRefused) => {
    const { fake, channel, place, reopen } = await asked();
    if (isRefused) fake.world.withheld.add("createThreads");
    const message = outgoing("At noon.");
    fake.onSend = () => "lostAnswer";
    await channel.send(place, message);

    expect(await (await reopen()).lookUp(place, message.key, Date.now() - 60_000)).toBe(
      fake.messages()[0].id,
    );
  },
);

test("neither an earlier message nor a person's with the same words is taken for a lost one", async () => {
  const { fake, ada, chat, channel, reopen } = await setUp();
  await channel.send({ chat }, outgoing("Done."));
  const message = outgoing("Done.");
  fake.onSend = () => ({ status: 502 });
  await (await reopen()).send({ chat }, message);
  fake.say({ from: ada, chat, text: "Done." });

  expect(await (await reopen()).lookUp({ chat }, message.key, Date.now() - 60_000)).toBeUndefined();
});
