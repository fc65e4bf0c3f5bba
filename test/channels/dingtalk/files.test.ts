import { expect, test } from "vitest";
import { png } from "../../support/team.ts";
import { FILE, intercepting, never, setUp, startFake } from "./harness.ts";

test("a picture goes as one, unless DingTalk will not have it", async () => {
  const { fake, channel, place } = await setUp();
  await channel.files.send(place, { ...png(), key: "k" });
  await channel.files.send(place, { ...png(), key: "k", name: "chart" });
  expect(fake.messages().map(({ file }) => [file.mediaType, file.name])).toEqual([
    ["image", "pixel.png"],
    ["file", "chart"],
  ]);
});

test.each([0, 20 * 1024 * 1024 + 1])("a file of %i bytes is refused without an upload", async (size) => {
  const { fake, channel, place } = await setUp();
  expect((await channel.files.send(place, { ...FILE, content: Buffer.alloc(size) })).kind).toBe("refused");
  expect(fake.requests).not.toContain("/media/upload");
});

test("an upload that breaks off has posted nothing", async () => {
  const { channel, place } = await setUp(intercepting("/media/", () => Promise.reject(new Error("reset"))));
  expect((await channel.files.send(place, FILE)).kind).toBe("retry");
});

test("a stale token at an upload or a download is replaced at the next attempt", async () => {
  const { fake, channel, place } = await setUp();
  fake.expireToken();
  expect((await channel.files.send(place, FILE)).kind).toBe("retry");
  expect((await channel.files.send(place, FILE)).kind).toBe("sent");
  fake.expireToken();
  await expect(channel.files.download(fake.store(FILE), never)).rejects.toMatchObject({ permanent: false });
});

test("an expired download code is not worth another try", async () => {
  const { channel } = await setUp();
  await expect(channel.files.download("expired", never)).rejects.toMatchObject({ permanent: true });
});

test("a download from another host than `apiUrl`'s is not made", async () => {
  const other = await startFake();
  const named = () => Response.json({ downloadUrl: `${other.settings.apiUrl}/ddmedia` });
  const { channel } = await setUp(intercepting("messageFiles", named));
  await expect(channel.files.download("code", never)).rejects.toMatchObject({ permanent: true });
  expect(other.requests).toEqual([]);
});
