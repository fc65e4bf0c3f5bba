import { expect, onTestFinished } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import { wechat } from "../../../channels/wechat/index.ts";
import { startWechat } from "../../fakes/wechat/index.ts";

export const direct = await openNetwork(undefined);
export const never = new AbortController().signal;
export const FILE = { key: "file-1", name: "a.txt", mediaType: "text/plain", content: Buffer.from("hello") };

export async function startFake() {
  const fake = await startWechat();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}

export function memoryNotes() {
  const kept = new Map();
  return { kept, get: (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
}

/** Ada has written once, so the bot may write to her. */
export async function setUp() {
  const fake = await startFake();
  const ada = fake.user("Ada");
  const notes = memoryNotes();
  const open = (network = direct, settings = {}) =>
    wechat.open({ ...fake.settings, ...settings }, network, notes);
  const channel = await open();

  /** What the adapter makes of all that waits for it, up to `posted`. */
  async function hear(posted, through = channel) {
    const { events, stop } = listen(through);
    await expect.poll(() => fake.acknowledged(posted)).toBe(true);
    await stop();
    return events;
  }

  await hear(fake.say({ from: ada, text: "hi" }));
  return { fake, ada, place: { chat: ada.id }, notes, channel, open, hear };
}

/** `ended` gives what `listen` rejected with. `commit` runs before each batch is kept. */
export function listen(channel, commit = async () => {}) {
  const controller = new AbortController();
  const identities = [];
  const events = [];
  const inbox = {
    connected: (identity) => identities.push(identity),
    async accept(batch) {
      await commit();
      events.push(...batch);
    },
  };
  const ended = channel.listen(inbox, controller.signal).catch((error) => error);
  function stop() {
    controller.abort();
    return ended;
  }
  onTestFinished(async () => void (await stop()));
  return { identities, events, ended, stop };
}

export function outgoing(markup, extra = {}) {
  return { key: "key-1", part: { markup, plain: markup.replaceAll("*", ""), hasLinks: false }, ...extra };
}

/** A network on which `answer` stands in for WeChat whenever the URL holds `fragment`. */
export function intercepting(fragment, answer) {
  return { fetch: async (url, init) => (url.includes(fragment) ? answer(url, init) : fetch(url, init)) };
}

/** An answer that never comes. */
export function silence(_url, { signal }) {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

/** A network on which the fake answers for every host, and `hosts` lists those that were meant. */
export function everyHost(fake) {
  const hosts = [];
  return {
    hosts,
    fetch(address, init) {
      const { host, pathname, search } = new URL(address);
      hosts.push(host);
      return fetch(fake.settings.apiUrl + pathname + search, init);
    },
  };
}
