import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import type { Message, OutgoingFile } from "../../../channels/port.ts";
import type { FakeFile } from "../../fakes/platform.ts";
import { drain, hear, intercepting, never, open, setUp } from "./harness.ts";

function file(
  name: string,
  mediaType: string,
  content = Buffer.from(`\0\r\n${name}`),
): FakeFile & OutgoingFile {
  return { key: "k", name, mediaType, content };
}

function png(width: number, height: number): Buffer<ArrayBuffer> {
  const header = Buffer.alloc(24, "\x89PNG\r\n\x1a\n", "latin1");
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header;
}

describe("receiving", () => {
  test.each([
    ["报告.pdf", "application/pdf", "报告.pdf"],
    ["cat.jpg", "image/jpeg", "photo.jpg"],
    ["note.ogg", "audio/ogg", "voice.ogg"],
    ["song.mp3", "audio/mpeg", "song.mp3"],
    ["clip.mp4", "video/mp4", "clip.mp4"],
  ])("%s can be downloaded whole", async (sentName, mediaType, name) => {
    const setup = await setUp();
    const sent = file(sentName, mediaType);
    const { attachments } = await hear(setup, { files: [sent] });
    const voice = name === "voice.ogg" ? {} : undefined;
    expect(attachments).toEqual([
      { ref: expect.any(String), name, mediaType, voice, bytes: sent.content.length },
    ]);
    expect(await buffer(await setup.channel.files.download(attachments[0]?.ref ?? "", never))).toEqual(
      sent.content,
    );
  });

  test("an album shares an id, and its caption can address the bot", async () => {
    const setup = await setUp();
    const files = [file("a.jpg", "image/jpeg"), file("b.jpg", "image/jpeg")];
    setup.fake.say({ from: setup.ada, chat: setup.fake.group("Ops"), mention: true, text: "compare", files });

    const [first, second] = (await drain(setup)).slice(-2) as Message[];
    expect(first).toMatchObject({ text: "compare", addressed: true, album: expect.any(String) });
    expect(second).toMatchObject({ text: "", album: first?.album });
  });

  test("a quoted message brings its file along", async () => {
    const setup = await setUp();
    const quote = setup.fake.say({ from: setup.ada, files: [file("old.txt", "text/plain")] });
    expect(await hear(setup, { quote, files: [file("new.txt", "text/plain")] })).toMatchObject({
      quote: { author: "Ada", text: "[old.txt]" },
      attachments: [{ name: "new.txt" }, { name: "old.txt" }],
    });
  });

  test("a file over the limit fails for good, and an outage does not", async () => {
    const setup = await setUp();
    const { files } = setup.channel;
    const big = file("big.zip", "application/zip", Buffer.alloc(files.maxDownloadBytes + 1));
    const ref = (await hear(setup, { files: [big] })).attachments[0]?.ref ?? "";
    await expect(files.download(ref, never)).rejects.toMatchObject({ permanent: true });

    setup.fake.unreachable = true;
    await expect(files.download(ref, never)).rejects.toMatchObject({ permanent: false });
  });

  test("an error page is not taken for the file", async () => {
    const setup = await setUp();
    const ref = (await hear(setup, { files: [file("a.txt", "text/plain")] })).attachments[0]?.ref ?? "";
    const channel = await open(
      setup.fake.settings,
      intercepting("/file/", () => new Response("oops", { status: 502 })),
    );
    await expect(channel.files.download(ref, never)).rejects.toMatchObject({ permanent: false });
  });
});

describe("sending", () => {
  test.each(["Q3 report.pdf", '"final" draft; v2.pdf', "季度 报告.pdf", "100%25\r\nsure\\.pdf"])(
    "the name %j reaches Telegram",
    async (name) => {
      const { fake, channel } = await setUp();
      const chat = fake.group("Ops");
      const thread = fake.topic(chat, "Reports");
      const sent = file(name, "application/pdf");
      expect(await channel.files.send({ chat, thread }, sent)).toMatchObject({ kind: "sent" });
      expect(fake.messages()).toMatchObject([{ thread, file: { name, content: sent.content } }]);
    },
  );

  test.each([
    ["an ordinary image", png(800, 600), ["sendPhoto"]],
    ["a very tall image", png(400, 12_000), ["sendPhoto", "sendDocument"]],
    ["an image over 10 MB", Buffer.concat([png(800, 600)], 11_000_000), ["sendDocument"]],
  ])("%s arrives once", async (_what, content, expectedCalls) => {
    const { fake, ada } = await setUp();
    const calls: unknown[] = [];
    const channel = await open(
      fake.settings,
      intercepting("/send", (url) => void calls.push(url.split("/").at(-1))),
    );

    await channel.files.send({ chat: ada.id }, file("chart.png", "image/png", content));
    expect(calls).toEqual(expectedCalls);
    expect(fake.messages().map((message) => message.file?.content.equals(content))).toEqual([true]);
  });

  test("a photo that may have arrived is not sent again as a document", async () => {
    const { fake, ada } = await setUp();
    const channel = await open(
      fake.settings,
      intercepting("/sendPhoto", () => Promise.reject(new Error("reset"))),
    );
    const delivery = await channel.files.send({ chat: ada.id }, file("chart.png", "image/png", png(8, 8)));
    expect(delivery).toMatchObject({ kind: "unconfirmed" });
    expect(fake.messages()).toEqual([]);
  });

  test("empty and oversized files are refused without an upload", async () => {
    const { fake, channel, ada } = await setUp();
    for (const bytes of [0, channel.files.maxUploadBytes + 1]) {
      const delivery = await channel.files.send(
        { chat: ada.id },
        file("a.txt", "text/plain", Buffer.alloc(bytes)),
      );
      expect(delivery).toMatchObject({ kind: "refused" });
    }
    expect(fake.violations).toEqual([]);
  });
});
