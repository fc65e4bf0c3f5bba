import { expect, onTestFinished } from "vitest";
import { discord } from "../../../channels/discord/index.ts";
import { openNetwork } from "../../../channels/network.ts";
import type { Channel, Network, Notes, Outgoing } from "../../../channels/port.ts";
import { startDiscord } from "../../fakes/discord/index.ts";
import type { Said } from "../../fakes/platform.ts";

export const never = new AbortController().signal;
export const direct = await openNetwork(undefined);
export const FILE = { key: "file-1", name: "a.txt", mediaType: "text/plain", content: Buffer.from("hello") };

function memoryNotes(): Notes {
  const notes = new Map();
  return { get: (key) => notes.get(key), set: async (key, value) => void notes.set(key, value) };
}

/** A channel on a fake, with Ada and a group. The test fails if the fake had to refuse a malformed request. */
export async function setUp(network: Network = direct) {
  const fake = await startDiscord();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  const notes = memoryNotes();
  /** As after a restart. */
  const reopen = async () => (await discord.open(fake.settings, network, notes)) as Required<Channel>;
  return { fake, reopen, channel: await reopen(), ada: fake.user("Ada"), chat: fake.group("crew") };
}

/** `ended` gives what `listen` rejected with, or undefined once it has resolved. */
export function listen(channel: Channel, commit = async () => {}) {
  const controller = new AbortController();
  const events = [];
  const identities = [];
  const inbox = {
    connected: (identity) => identities.push(identity),
    async accept(batch) {
      expect(identities).toHaveLength(1);
      await commit();
      events.push(...batch);
    },
  };
  const ended = channel.listen(inbox, controller.signal).catch((error) => error);
  const stop = () => {
    controller.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { events, identities, ended, stop };
}

export async function connect(channel: Channel, commit?: () => Promise<void>) {
  const listening = listen(channel, commit);
  await expect.poll(() => listening.identities).toHaveLength(1);
  return listening;
}

/** The same, listening. */
export async function setUpListening(network?: Network) {
  const setup = await setUp(network);
  const { fake, ada, chat } = setup;
  const listening = await connect(setup.channel);

  /** All that has come of what happened since the last call. */
  async function drain() {
    const { id } = fake.say({ from: ada, text: "the end" });
    await expect.poll(() => listening.events.at(-1)?.id).toBe(id);
    return listening.events.splice(0).slice(0, -1);
  }

  /** What the adapter makes of something said, by Ada in the group unless `said` says otherwise. */
  async function hear(said: Partial<Said>, fields?: object) {
    const { id } = fake.say({ from: ada, chat, ...said }, fields);
    return (await drain()).find((event) => event.id === id);
  }
  return { ...setup, ...listening, drain, hear };
}

let keys = 0;

export function outgoing(markup: string, extra: Partial<Outgoing> = {}): Outgoing {
  return { key: `key-${++keys}`, part: { markup, plain: markup, hasLinks: false }, ...extra };
}
