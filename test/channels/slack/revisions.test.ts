import { expect, test } from "vitest";
import { connected, never, outgoing, post } from "./harness.ts";

/** `heard` gives the revisions of everything that has happened so far. */
async function watching() {
  const setup = await connected();
  async function heard() {
    await setup.inbox.received(setup.fake.say({ from: setup.ada, text: "the end" }));
    return setup.inbox.events.filter((event) => event.kind === "revision");
  }
  return { ...setup, heard };
}

test("an edit is a revision, in the words that a reader sees", async () => {
  const { fake, inbox, ada, ops, heard } = await watching();
  const said = fake.say({ from: ada, chat: ops, text: "a < b" });
  fake.edit(said, "a > b");
  expect(await heard()).toEqual([{ kind: "revision", chatId: ops, messageId: said.id, text: "a > b" }]);
  expect(inbox.events).toHaveLength(3);
});

test("an edit that adds a mention asks for no answer", async () => {
  const { fake, inbox, ada, ops, heard } = await watching();
  const message = { ts: "1.1", user: ada.id, text: `<@${fake.bot.id}> hi`, edited: {} };
  fake.emit({ type: "message", subtype: "message_changed", channel: ops, ts: "1.2", message });
  fake.emit({ ...message, type: "app_mention", channel: ops });
  expect(await heard()).toMatchObject([{ messageId: "1.1", text: "hi" }]);
  expect(inbox.events).toHaveLength(2);
});

test("a deletion is a revision without text, also where replies keep a placeholder", async () => {
  const { fake, channel, ada, ops, heard } = await watching();
  const alone = fake.say({ from: ada, chat: ops, text: "alone" });
  const parent = fake.say({ from: ada, chat: ops, text: "parent" });
  fake.say({ from: ada, chat: ops, thread: parent.id, text: "reply" });
  fake.remove(alone);
  fake.remove(parent);

  expect(await heard()).toEqual(
    [alone, parent].map(({ id }) => ({ kind: "revision", chatId: ops, messageId: id, text: null })),
  );
  expect(await channel.history.read({ chat: ops }, 0, never)).toMatchObject([{ text: "reply" }]);
});

test.each([false, true])("a link preview is none, even after an edit (from a bot: %s)", async (bot) => {
  const { fake, ops, heard } = await watching();
  const said = fake.say({ from: fake.user("Bob", { bot }), chat: ops, text: "see" });
  fake.edit(said, "see a.example");
  fake.unfurl(said);
  const message = { ts: "1.1", user: "U1", text: "never edited" };
  fake.emit({ type: "message", subtype: "message_changed", channel: ops, ts: "1.2", message });
  expect(await heard()).toMatchObject([{ text: "see a.example" }]);
});

test("the bot's own edits and removals are none", async () => {
  const { channel, ops, heard } = await watching();
  const id = await post(channel, { chat: ops }, outgoing("draft"));
  await channel.edits.apply({ chat: ops }, id, outgoing("longer draft"));
  await channel.edits.remove({ chat: ops }, id);
  expect(await heard()).toEqual([]);
});
