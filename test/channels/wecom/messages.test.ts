import { expect, test } from "vitest";
import { contentOf, fileOf, outgoing, setUp } from "./harness.ts";

test.each([
  [undefined, "@Foyer\u2005ask Max", "ask Max"],
  [undefined, "@Foyer", ""],
  [undefined, "@Foyer /link @Max", "/link @Max"],
  [undefined, "@Max see what @Foyer says", "@Max see what @Foyer says"],
  [undefined, "@Foyer mail max@x.io", "mail max@x.io"],
  ["Team Bot", "@Team Bot ask @Max", "ask @Max"],
  ["Team Bot", "@Team Botany and @Team Bot", "@Team Botany and @Team Bot"],
])("with the name %j, %j in a group reads %j", async (botName, content, text) => {
  const { fake, ada, heard } = await setUp({ botName });
  const group = fake.group("Crew");
  const message = await heard(fake.sayRaw(ada, { msgtype: "text", text: { content } }, group));
  expect(message).toMatchObject({ text, addressed: true, chat: { id: group, kind: "group" } });
});

test.each([
  [{ msgtype: "text", text: { content: "@Max is away" } }, "@Max is away"],
  [{ msgtype: "voice", voice: { content: "明天开会" } }, "[voice message] 明天开会"],
  [{ msgtype: "location" }, "[unreadable message: location]"],
  [{ msgtype: "image", image: { url: 7 } }, "[unreadable message: image]"],
  [{ msgtype: "text", text: { content: "hi" }, quote: 7, create_time: "now" }, "hi"],
  [
    { msgtype: "mixed", mixed: { msg_item: [{ msgtype: "text", text: { content: "see" } }, null] } },
    "see\n[unreadable message: unknown]",
  ],
])("%j in a direct chat reads %j", async (content, text) => {
  const { fake, ada, heard } = await setUp();
  expect(await heard(fake.sayRaw(ada, content))).toMatchObject({ text, attachments: [] });
});

test("a group's message without the group's id does not pass for a direct one", async () => {
  const { fake, ada, heard, inbox } = await setUp();
  fake.sayRaw(ada, { chattype: "group", msgtype: "text", text: { content: "where?" } });
  await heard(fake.say({ from: ada, text: "after" }));
  expect(inbox.events.map(({ text }) => text)).toEqual(["hi", "after"]);
});

test("a message keeps WeCom's time, and arrives when its chat cannot be noted", async () => {
  const { fake, heard, notes } = await setUp();
  notes.set = () => Promise.reject(new Error("The disk is full"));
  const content = { msgtype: "text", text: { content: "hi" }, create_time: 1_700_000_000 };
  expect((await heard(fake.sayRaw(fake.user("Bo"), content))).sentAt).toBe(1_700_000_000_000);
});

test("a file that is quoted in a group comes along", async () => {
  const { fake, channel, ada, heard } = await setUp();
  const chat = fake.group("Crew");
  const quote = fake.say({ from: ada, chat, files: [fileOf("Q3 报告 100%.csv", "a,b")] });
  const message = await heard(fake.say({ from: ada, chat, mention: true, text: "sum it", quote }));

  expect(message).toMatchObject({
    quote: { text: "[file]" },
    attachments: [{ name: "Q3 报告 100%.csv", mediaType: "text/csv" }],
  });
  expect(String(await contentOf(channel, message.attachments[0]))).toBe("a,b");
});

test("a text does not overtake the file before it, whose name has to be fetched", async () => {
  const { fake, ada, heard, inbox } = await setUp();
  const file = fake.say({ from: ada, files: [fileOf("a.txt", "a")] });
  const text = await heard(fake.say({ from: ada, text: "read it" }));
  expect(inbox.events.slice(1).map(({ id }) => id)).toEqual([file.id, text.id]);
});

test("a press is read in both of its shapes", async () => {
  const { fake, channel, ada, place, inbox } = await setUp();
  await channel.send(place, outgoing("Go?", { buttons: [{ label: "Yes", value: "/approve A1" }] }));
  fake.press(ada, fake.messages(ada.id)[0], "Yes");
  fake.sockets.deliverEvent(
    { eventtype: "template_card_event", event_key: "/deny A1" },
    { from: { userid: ada.id } },
  );

  const press = { kind: "press", chat: { id: ada.id, kind: "direct" }, sender: { id: ada.id } };
  await expect
    .poll(() => inbox.events.slice(1))
    .toMatchObject(["/approve A1", "/deny A1"].map((value) => ({ ...press, value })));
});
