import { expect, test } from "vitest";
import { connect, FILE, never, outgoing, setUp } from "./harness.ts";

test("history gives exactly what arrived live, also to a later process", async () => {
  const { ada, group, hear, inbox, open } = await connect();
  const first = await hear({ chat: group, mention: true, text: "one" });
  const answer = await hear({ chat: group, text: "two", quote: { id: first.id, chat: group } });
  await hear({ chat: group, thread: answer.id, text: "in a thread under a reply" });
  await hear({ chat: group, files: [FILE] });
  await hear({ chat: group, text: "five" });
  await hear({ text: "direct" });

  const { history } = await open();
  const read = await Promise.all([group, ada.id].map((chat) => history.read({ chat }, 0, never)));
  expect(read.flat()).toEqual(inbox.events);
});

test("a thread starts with its first message, and holds bots but nothing recalled", async () => {
  const { fake, ada, group, channel } = await setUp();
  const { id: thread } = fake.say({ from: fake.user("Monitor", { bot: true }), chat: group, text: "alert" });
  const read = () => channel.history.read({ chat: group, thread }, 0, never);
  expect(await read()).toHaveLength(1);

  fake.recall(fake.say({ from: ada, chat: group, thread, text: "oops" }));
  await channel.send({ chat: group, thread }, outgoing("on it"));
  expect(await read()).toMatchObject([
    { text: "alert", thread: undefined, sender: { name: "Monitor", kind: "bot" } },
    { text: "on it", thread, sender: { id: fake.world.bot.id, kind: "self" } },
  ]);
  expect(await channel.history.read({ chat: fake.group("Other"), thread }, 0, never)).toEqual([]);
});

test("reading stops at the first message that is too old", async () => {
  const { fake, ada, group, channel, callsTo } = await setUp();
  for (let time = 1; time <= 20; time++) {
    fake.world.message(fake.say({ from: ada, chat: group, text: `${time}` }).id).createdAt = time;
  }
  const messages = await channel.history.read({ chat: group }, 17, never);
  expect(messages.map(({ text }) => text)).toEqual(["17", "18", "19", "20"]);
  expect(callsTo("GET /im/v1/messages")).toHaveLength(2);
});

test("the chats are the groups, and someone who never wrote has no history", async () => {
  const { fake, ada, channel } = await setUp();
  for (const title of ["B", "C", "D"]) fake.group(title);
  expect((await channel.history.chats(never)).map(({ title }) => title)).toEqual(["Crew", "B", "C", "D"]);
  expect(await channel.history.read({ chat: ada.id }, 0, never)).toEqual([]);
});

test("members leave out bots and outsiders, who can still read the group", async () => {
  const { fake, channel } = await setUp();
  const colleagues = ["A", "B", "C", "D"].map((name) => fake.user(name));
  const outsider = fake.user("Otto", { outsider: true });
  const group = fake.group("Joint", [...colleagues, outsider, fake.user("Monitor", { bot: true })]);
  fake.changeGroup(group, { external: true });

  expect(await channel.members(group)).toEqual(
    colleagues.map(({ id, name }) => ({ id, name, kind: "person" })),
  );
  expect(await channel.hasMember(group, outsider.id)).toBe(true);
  expect(await channel.hasMember(group, fake.user("Eve").id)).toBe(false);
  await expect(channel.hasMember("oc_unknown", outsider.id)).rejects.toMatchObject({ permanent: true });

  fake.world.scopes.delete("tenant:tenant:readonly");
  await expect(channel.members(group)).rejects.toThrow(/tenant:tenant:readonly.*Add the missing scope/);
});

test("a message's link is the one that Feishu gives", async () => {
  const { fake, ada, group, channel } = await setUp();
  const { id } = fake.say({ from: ada, chat: group, text: "hi" });
  expect(await channel.linkTo({ chat: group }, id)).toContain(`openChatId=${group}`);
  expect(await channel.linkTo({ chat: group }, "om_unknown")).toBeUndefined();
});
