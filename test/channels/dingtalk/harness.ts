import { expect, onTestFinished } from "vitest";
import { dingtalk } from "../../../channels/dingtalk/index.ts";
import { openNetwork } from "../../../channels/network.ts";
import type { Network } from "../../../channels/port.ts";
import { startDingTalk } from "../../fakes/dingtalk/index.ts";

const direct = await openNetwork(undefined);

export const never = new AbortController().signal;
export const FILE = { key: "k", name: "a.txt", mediaType: "text/plain", content: Buffer.from("hello") };

export async function startFake() {
  const fake = await startDingTalk();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}

export function open(settings, network: Network = direct) {
  return dingtalk.open(settings, network, { get: () => undefined, set: async () => {} });
}

export function listen(channel) {
  const controller = new AbortController();
  const inbox = {
    identities: [],
    events: [],
    /** Runs before each batch is kept, to delay or fail the commit. */
    commit: async () => {},
    connected: (identity) => void inbox.identities.push(identity),
    async accept(events) {
      await inbox.commit();
      inbox.events.push(...events);
    },
  };
  /** What `listen` rejected with, or undefined once it has resolved. */
  const ended = channel.listen(inbox, controller.signal).catch((error) => error);
  const stop = () => {
    controller.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { inbox, ended, stop };
}

/** A connected channel. Ada has not written yet, so there is no session webhook. */
export async function setUp(network?: Network) {
  const fake = await startFake();
  const channel = await open(fake.settings, network);
  const listening = listen(channel);
  await expect.poll(() => listening.inbox.identities).toHaveLength(1);
  const ada = fake.user("Ada");

  /** The message that the adapter makes of something said, or of raw `fields`. */
  async function hear(said = {}, fields?: object) {
    const full = { from: ada, ...said };
    const posted = fields ? fake.sayRaw(full, fields) : fake.say(full);
    await expect.poll(() => fake.acknowledged(posted)).toBe(true);
    return listening.inbox.events.at(-1);
  }
  return { fake, channel, ada, place: { chat: fake.direct(ada) }, hear, ...listening };
}

export function outgoing(markup: string, extra = {}) {
  return { key: "key-1", part: { markup, plain: markup.replaceAll("*", ""), hasLinks: false }, ...extra };
}

/** A network on which `answer` stands in for DingTalk whenever the URL holds `fragment`. */
export function intercepting(fragment: string, answer): Network {
  return {
    fetch: async (url, init) =>
      (String(url).includes(fragment) && answer(String(url), init)) || fetch(url, init),
  };
}
