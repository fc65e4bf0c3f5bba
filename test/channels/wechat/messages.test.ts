import { expect, test } from "vitest";
import { parseExactly } from "../../../channels/wechat/updates.ts";
import { FILE, outgoing, setUp } from "./harness.ts";

const words = (text, extra = {}) => ({ type: 1, text_item: { text }, ...extra });

test("ids lose no digits, and numbers inside a text stay as they are", async () => {
  const { fake, ada, place, channel, hear } = await setUp();
  const text = '{"message_id":18446744073709551615} \\" 12345678901234567890 \\';
  const first = fake.say({ from: ada, text });
  const second = fake.say({ from: ada, text: "next" });
  expect(Number(first.id)).toBe(Number(second.id));

  expect(await hear(second)).toMatchObject([
    { id: first.id, text, chat: { id: ada.id, kind: "direct" }, sender: { id: ada.id, kind: "person" } },
    { id: second.id },
  ]);
  expect(await channel.send(place, outgoing("hi"))).toEqual({ kind: "sent", id: fake.messages()[0].id });
  expect(parseExactly("[18446744073709551615,-14,0.12345678901234567,1e3]")).toEqual([
    "18446744073709551615",
    -14,
    0.12345678901234566,
    1000,
  ]);
});

test.each([
  ["a transcript", [{ type: 3, voice_item: { text: "明天开会" } }], "[voice message] 明天开会"],
  ["a recording that is nowhere", [{ type: 3, voice_item: {} }], "[voice message without a transcript]"],
  [
    "an unknown item among words",
    [words("a"), { type: 42 }, words("b")],
    "a\n[content that cannot be read]\nb",
  ],
  [
    "a malformed item",
    [7, { type: 1, text_item: 7 }],
    "[content that cannot be read]\n[content that cannot be read]",
  ],
  ["no items", undefined, "[content that cannot be read]"],
  [
    "a file without its key",
    [
      {
        type: 4,
        file_item: { file_name: "a.pdf", media: { encrypt_query_param: "p", aes_key: "c2hvcnQ=" } },
      },
    ],
    "[a.pdf, which cannot be fetched]",
  ],
])("%s is put into words", async (_what, items, text) => {
  const { fake, ada, hear } = await setUp();
  expect(await hear(fake.sayItems(ada, items))).toMatchObject([{ text, attachments: [] }]);
});

test("a recording without a transcript and a video come as files", async () => {
  const { fake, ada, hear } = await setUp();
  const items = [
    { type: 3, voice_item: fake.cdn.put(FILE.content) },
    fake.itemFor({ ...FILE, mediaType: "video/mp4" }),
  ];
  const [{ attachments }] = await hear(fake.sayItems(ada, items));
  expect(attachments).toMatchObject([{ name: "voice.silk" }, { name: "video.mp4", bytes: 5 }]);
});

test.each([
  [{ svr_id: 18_446_744_073_709_551_615n, title: "sum…" }, { id: "18446744073709551615" }],
  [{ svr_id: 0, message_item: { type: 0, msg_id: "77" } }, { id: "77" }],
  [{ title: "sum…", message_item: words("summary") }, { text: "summary" }],
  [{ title: "sum…" }, { text: "sum…" }],
  [{}, undefined],
])("quote %# is passed on", async (ref, quote) => {
  const { fake, ada, hear } = await setUp();
  const [message] = await hear(fake.sayItems(ada, [words("why?", { ref_msg: ref })]));
  expect([message.text, message.quote]).toEqual(["why?", quote]);
});

test("a quoted file comes along", async () => {
  const { fake, ada, hear } = await setUp();
  fake.quotes = "content";
  const quote = fake.say({ from: ada, files: [FILE] });
  const [, message] = await hear(fake.say({ from: ada, text: "this one", quote }));
  expect(message).toMatchObject({
    quote: { text: "[a.txt]" },
    attachments: [{ name: "a.txt", mediaType: "text/plain" }],
  });
});

test("the bot's own messages, a group's and malformed ones are passed over", async () => {
  const { fake, ada, hear } = await setUp();
  fake.sayItems(ada, [words("echo")], { message_type: 2 });
  fake.sayItems(ada, [words("in a group")], { group_id: "1@chatroom" });
  fake.sayItems(ada, [words("nobody's")], { from_user_id: "" });
  fake.feed.add(null, 7, []);
  expect(await hear(fake.say({ from: ada, text: "real" }))).toMatchObject([{ text: "real" }]);
});
