// This has a file, and so a process, to itself: whichever undici loads first claims the process's dispatcher.
import { expect, test } from "vitest";
import { FILE, setUp } from "./harness.ts";

test("an upload works when Slack's SDK was loaded before Discord's", async () => {
  await import("@slack/bolt");
  const { fake, chat, channel } = await setUp();

  expect(await channel.files.send({ chat }, FILE)).toMatchObject({ kind: "sent" });
  expect(fake.messages()[0].file).toEqual({
    name: FILE.name,
    mediaType: FILE.mediaType,
    content: FILE.content,
  });
});
