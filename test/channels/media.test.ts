// Voice and video on every platform, through a real gateway and the real SDK.
import { expect, test } from "vitest";
import { voiceSeconds } from "../../channels/shared/voice.ts";
import { startDiscord } from "../fakes/discord/index.ts";
import { KINDS } from "../fakes/kinds.ts";
import { SOUNDS, VIDEO, voiceNote, wordsIn } from "../fakes/media.ts";
import { TestClock } from "../support/clock.ts";
import { openStudio } from "../support/media.ts";
import { call } from "../support/workshop.ts";

const SHOWS_VOICE = ["Telegram", "Discord", "Feishu"];
const SHOWS_VIDEO = ["Telegram", "Feishu", "WeChat", "WeCom"];
const speak = call("voice_send", { text: "你好" });

test.each(KINDS)(
  "on $name, a voice note is heard, and speech and a video arrive",
  async ({ name, start, groups }) => {
    const team = await openStudio(
      {},
      { start, clock: new TestClock(), group: groups === "none" ? null : "mention" },
    );
    // WeCom gives a bot its own transcript, and never the sound.
    if (name !== "WeCom") {
      await team.ask({ from: team.member, files: [voiceNote("good morning")] });
      expect(team.model.requests[0].question).toBe("[voice message] good morning");
    }
    await team.work({ from: team.member }, speak, call("video_generate", { prompt: "a fox" }));
    team.provider.isVideoReady = true;
    await team.pollUntil();

    const [speech, video] = team.files();
    expect(wordsIn(speech.content)).toBe("你好");
    expect(speech).toMatchObject(
      SHOWS_VOICE.includes(name)
        ? { form: "voice", seconds: name === "Telegram" ? 3 : 2.5 }
        : { name: "voice.mp3" },
    );
    expect([video.content, video.form]).toEqual([VIDEO, SHOWS_VIDEO.includes(name) ? "video" : undefined]);
  },
);

test("where voice messages are barred, speech arrives as a file", async () => {
  const [telegram, discord] = [await openStudio(), await openStudio({}, { start: startDiscord })];
  telegram.platform.world.rooms.get(telegram.member.id).barsVoice = true;
  discord.platform.world.withheld.add("sendVoice");
  for (const team of [telegram, discord]) {
    await team.work({ from: team.member }, speak);
    expect(team.files().map(({ name, form }) => [name, form])).toEqual([["voice.ogg", undefined]]);
  }
});

test("a recording that is cut off anywhere has a length or none, and never an error", () => {
  const sound = SOUNDS.opus("hello");
  const lengths = [...sound.keys()].map((end) =>
    voiceSeconds({ key: "", name: "", mediaType: "", content: sound.subarray(0, end) }),
  );
  expect(new Set(lengths)).toEqual(new Set([undefined, 2.5]));
});
