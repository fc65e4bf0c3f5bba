// Reading a group's past slice by slice, on each platform that has a history.
import { describe, expect, onTestFinished, test } from "vitest";
import { openNetwork } from "../../channels/network.ts";
import { PLATFORMS } from "../../channels/registry.ts";
import { DISCORD } from "../fakes/discord/index.ts";
import { FEISHU } from "../fakes/feishu/index.ts";
import type { Kind } from "../fakes/platform.ts";
import { SLACK } from "../fakes/slack/index.ts";

async function setUp(kind: Kind) {
  const fake = await kind.start();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  const platform = PLATFORMS.get(fake.type);
  const notes = { get: () => undefined, set: async () => {} };
  const { history } = await platform.open(
    platform.settings.parse(fake.settings),
    await openNetwork(undefined),
    notes,
  );
  const [ada, monitor] = [fake.user("Ada"), fake.user("Monitor", { bot: true })];
  const chat = fake.group("Crew", [ada, monitor]);
  const read = (sinceMs: number, untilMs: number) =>
    history.read({ chat }, sinceMs, new AbortController().signal, untilMs);
  return {
    monitor,
    read,
    say: (text: string, more = {}) => fake.say({ from: ada, chat, text, ...more }).id,
    texts: async (sinceMs: number, untilMs: number) => (await read(sinceMs, untilMs)).map(({ text }) => text),
  };
}

/** A moment after everything that has been said, and before all that will be. */
async function nextMoment(): Promise<number> {
  const moment = Date.now() + 2;
  await expect.poll(() => Date.now()).toBeGreaterThan(moment);
  return moment;
}

describe.each([SLACK, DISCORD, FEISHU])("$name", (kind) => {
  test("a slice has the messages that began in it, other bots' too, with all their replies", async () => {
    const { monitor, say, texts } = await setUp(kind);
    const old = say("old");
    const first = await nextMoment();
    const alert = say("alert", { from: monitor });
    say("late reply to old", { thread: old });
    const second = await nextMoment();
    say("late reply to alert", { thread: alert });
    say("reply to new", { thread: say("new") });
    const third = await nextMoment();

    expect(await texts(0, first)).toEqual(["old", "late reply to old"]);
    expect(await texts(first, second)).toEqual(["alert", "late reply to alert"]);
    expect(await texts(second, third)).toEqual(["new", "reply to new"]);
  });

  test("a message on the border belongs to the later slice", async () => {
    const { say, read, texts } = await setUp(kind);
    say("border");
    const [{ sentAt }] = await read(0, await nextMoment());
    expect([await texts(0, sentAt), await texts(sentAt, sentAt + 1)]).toEqual([[], ["border"]]);
  });

  test("a slice from the very beginning is whole, and so is a long thread in it", async () => {
    const { say, read } = await setUp(kind);
    const thread = say("topic");
    for (let count = 0; count < 410; count++) {
      say("aside");
      say("reply", { thread });
    }
    expect(await read(0, await nextMoment())).toHaveLength(821);
  });
});
