import { expect, onTestFinished } from "vitest";
import { openNetwork } from "../../../channels/network.ts";
import type { Channel, Identity, Inbound, Inbox, Message, Outgoing } from "../../../channels/port.ts";
import { slack } from "../../../channels/slack/index.ts";
import type { Posted } from "../../fakes/platform.ts";
import { type FakeSlack, startSlack } from "../../fakes/slack/index.ts";

export const never: AbortSignal = new AbortController().signal;

class TestInbox implements Inbox {
  identity: Identity | undefined;
  readonly events: Inbound[] = [];
  beforeStoring: (() => Promise<void>) | undefined;

  connected(identity: Identity): void {
    this.identity = identity;
  }

  async accept(events: readonly Inbound[]): Promise<void> {
    await this.beforeStoring?.();
    this.events.push(...events);
  }

  copiesOf({ id }: Posted): Message[] {
    return this.events.filter((event) => event.kind === "message").filter((message) => message.id === id);
  }

  async received(posted: Posted): Promise<Message | undefined> {
    await expect.poll(() => this.copiesOf(posted)).not.toEqual([]);
    return this.copiesOf(posted)[0];
  }
}

interface Options {
  settings?: Record<string, string>;
  proxy?: string;
}

export async function openChannel(settings: Record<string, string>, proxy?: string) {
  const channel = await slack.open(slack.settings.parse(settings), await openNetwork(proxy));
  return channel as Required<Channel>;
}

/** A fake workspace with one person and one channel, and an adapter that is not listening yet. */
export async function workspace(options: Options = {}) {
  const fake: FakeSlack = await startSlack();
  onTestFinished(() => fake.close());
  const ada = fake.user("Ada");
  const channel = await openChannel({ ...fake.settings, ...options.settings }, options.proxy);
  return { fake, channel, ada, ops: fake.group("ops", [ada]) };
}

/** `ended` gives "resolved", or what `listen` rejected with. */
export function listen(channel: Channel) {
  const inbox = new TestInbox();
  const controller = new AbortController();
  const ended: Promise<unknown> = channel.listen(inbox, controller.signal).then(
    () => "resolved",
    (error) => error,
  );
  const stop = () => {
    controller.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { inbox, ended, stop };
}

export async function connected(options: Options = {}) {
  const opened = await workspace(options);
  const listening = listen(opened.channel);
  await expect.poll(() => listening.inbox.identity).toBeDefined();
  return { ...opened, ...listening };
}

export function outgoing(markup: string, more: Partial<Outgoing> = {}): Outgoing {
  return { key: "key-1", part: { markup, plain: markup, hasLinks: markup.includes("://") }, ...more };
}

export async function post(channel: Channel, place: { chat: string; thread?: string }, message: Outgoing) {
  const delivery = await channel.send(place, message);
  if (delivery.kind !== "sent") throw new Error(`Not sent: ${JSON.stringify(delivery)}`);
  return delivery.id;
}

export async function download(channel: Required<Channel>, ref = ""): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of await channel.files.download(ref, never)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Holds back whoever calls `pass`, until it is opened. */
export function gate() {
  let open = () => {};
  const opened = new Promise<undefined>((resolve) => {
    open = () => resolve(undefined);
  });
  const state = {
    open,
    arrivals: 0,
    pass() {
      state.arrivals += 1;
      return opened;
    },
  };
  return state;
}
