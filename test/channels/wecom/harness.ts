import { expect, onTestFinished } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import type { Network, Notes, Outgoing } from "../../../channels/port.ts";
import { wecom } from "../../../channels/wecom/index.ts";
import { startWecom } from "../../fakes/wecom/index.ts";

export const direct = await openNetwork(undefined);
export const never = new AbortController().signal;

export async function startFake() {
  const fake = await startWecom();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}

export function memoryNotes(): Notes {
  const notes = new Map();
  return { get: (key) => notes.get(key), set: async (key, value) => void notes.set(key, value) };
}

export function listen(channel) {
  const inbox = {
    identities: [],
    events: [],
    /** Runs before each batch is kept, to delay or fail the commit. */
    commit: async () => {},
    connected: (identity) => inbox.identities.push(identity),
    async accept(events) {
      await inbox.commit();
      inbox.events.push(...events);
    },
  };
  const controller = new AbortController();
  /** What `listen` rejected with, or undefined once it has resolved. */
  const ended = channel.listen(inbox, controller.signal).catch((error) => error);
  const stop = () => {
    controller.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { inbox, ended, stop };
}

export async function connect(channel) {
  const listening = listen(channel);
  await expect.poll(() => listening.inbox.identities).toHaveLength(1);
  return listening;
}

/** A connected channel, to which Ada has written `question`. */
export async function setUp(settings = {}, network: Network = direct) {
  const fake = await startFake();
  const notes = memoryNotes();
  const open = () => wecom.open(wecom.settings.parse({ ...fake.settings, ...settings }), network, notes);
  const channel = await open();
  const listening = await connect(channel);

  /** The event that the adapter makes of a message. */
  async function heard({ id }) {
    const find = () => listening.inbox.events.find((event) => event.id === id);
    await expect.poll(find).toBeDefined();
    return find();
  }

  const ada = fake.user("Ada");
  const question = await heard(fake.say({ from: ada, text: "hi" }));
  return { fake, channel, notes, open, heard, ada, question, place: { chat: ada.id }, ...listening };
}

export function outgoing(markup: string, extra: Partial<Outgoing> = {}): Outgoing {
  return { key: "key-1", part: { markup, plain: markup.replaceAll("*", ""), hasLinks: false }, ...extra };
}

export async function contentOf(channel, { ref }): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of await channel.files.download(ref, never)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function fileOf(name: string, content: string | Buffer, mediaType = "application/octet-stream") {
  return { key: "key-1", name, mediaType, content: Buffer.from(content) };
}
