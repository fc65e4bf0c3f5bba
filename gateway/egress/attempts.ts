import { ChannelError, type Delivery, type Place } from "../../channels/port.ts";
import { backoffMs, sleep, unlessAborted } from "../../runtime/core/async.ts";
import { moveChat } from "../../runtime/core/chats/move.ts";
import { HOUR_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import { messageOf } from "../../runtime/core/errors.ts";
import type { OutboxItem } from "../../runtime/core/outbox/outbox.ts";
import { addressOf } from "../address.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type OpenChannel, placeOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import type { Pacer } from "./pacer.ts";
import { say } from "./phrases.ts";
import type { SendWindowTracker } from "./send-windows.ts";

const MAX_BACKOFF_MS = 15 * SECOND_MS;
/** How long one message may keep failing on a healthy channel before it is given up for the next. */
const MAX_WAIT_MS = HOUR_MS;

/** One attempt, with the channel and the chat's address as they are at that moment. */
export type Attempt = (openChannel: OpenChannel, place: Place) => Promise<Delivery>;

export interface SendDeps {
  readonly context: GatewayContext;
  readonly connections: Connections;
  readonly pacer: Pacer;
  readonly windows: SendWindowTracker;
}

/** The platform will not take it. The message has the remedy. */
export class Undeliverable extends Error {}

/** The item no longer waits for this chat: it has gone to its fallback, or is withheld. */
export class NoLongerWaiting extends Error {}

export const FALLBACK_NOTE = say`_(This was meant for another chat, which did not take it.)_`;

/** The attempts to send one outbox item, and the waits between them. Its methods reject with the signal's reason. */
export class SendAttempts {
  /** Why the last attempt failed. */
  delayReason: string | undefined;
  /** No attempt is under way. */
  isPaused = false;
  /** Whether the item had low priority when sending began. It then leaves part of the rate limit to other chats. */
  private readonly yields: boolean;

  constructor(
    /** As of the last attempt: it changes when its chat moves. */
    public item: OutboxItem,
    private readonly deps: SendDeps,
    private readonly signal: AbortSignal,
  ) {
    this.yields = item.yields === 1;
  }

  async openChannel(): Promise<OpenChannel> {
    const { chats, outbox } = this.deps.context.repos;
    const channel = channelOf(chats.get(this.item.chatId));
    const openChannel = await this.deps.connections.waitForChannel(channel, this.signal);
    this.signal.throwIfAborted();
    if (!openChannel) throw new Undeliverable(`The channel ${channel} was removed.`);
    if (!outbox.isWaiting(this.item.id)) throw new NoLongerWaiting();
    this.item = outbox.get(this.item.id);
    return openChannel;
  }

  /** Tries until the platform takes it or refuses it. */
  async retry(attempt: Attempt): Promise<Extract<Delivery, { kind: "sent" | "refused" }>> {
    const { clock, repos } = this.deps.context;
    let failingMs = 0;

    for (let failures = 1; ; failures++) {
      const openChannel = await this.openChannel();
      const delivery = await placeOf(openChannel, repos.chats.get(this.item.chatId), this.item.thread).then(
        (place) => this.attemptOrHold(attempt, openChannel, place),
        deliveryOf,
      );
      this.delayReason = undefined;
      if (delivery.kind === "sent" || delivery.kind === "refused") return delivery;
      if (delivery.kind === "held") continue;
      if (failingMs >= MAX_WAIT_MS)
        return { kind: "refused", remedy: `It failed for an hour: ${delivery.reason}` };

      const { movedTo, afterMs } = delivery.kind === "retry" ? delivery : {};
      if (movedTo) await this.follow(addressOf(openChannel.id, movedTo));
      if (movedTo && failures === 1) continue;

      this.delayReason = delivery.reason;
      const waitMs = afterMs ?? backoffMs(failures, MAX_BACKOFF_MS);
      if (openChannel.status.state === "connected" && afterMs === undefined) failingMs += waitMs;
      await this.pause(sleep(clock, waitMs, this.signal));
    }
  }

  async paced(openChannel: OpenChannel, send: () => Promise<Delivery>): Promise<Delivery> {
    const { pacer, context } = this.deps;
    const chat = context.repos.chats.get(this.item.chatId);
    const delivery = await pacer.send(openChannel, chat, send, this.signal, this.yields);
    if (!delivery) throw this.signal.reason;
    return delivery;
  }

  /** Makes a new message, if the chat's window has room for one. */
  async post(openChannel: OpenChannel, place: Place, send: () => Promise<Delivery>): Promise<Delivery> {
    if (this.sendsLeft(openChannel, place) <= 0) return closedWindow(openChannel);
    const { windows } = this.deps;
    const openedAt = windows.openedAt(openChannel, place);
    const delivery = await this.paced(openChannel, send);
    // Attempts during an outage would use the window up with nothing sent.
    const mayHaveArrived = delivery.kind === "unconfirmed" && openChannel.status.state === "connected";
    if (delivery.kind === "sent" || mayHaveArrived) await windows.spend(openChannel, place, this.signal);
    if (delivery.kind === "held") await windows.close(openChannel, place, openedAt, this.signal);
    return delivery;
  }

  sendsLeft(openChannel: OpenChannel, place: Place): number {
    return this.deps.windows.sendsLeft(openChannel, place);
  }

  /** Gives `held` only once someone has written in the chat again. */
  private async attemptOrHold(attempt: Attempt, openChannel: OpenChannel, place: Place): Promise<Delivery> {
    const watch = this.deps.windows.watch(openChannel, place);
    try {
      const delivery = await attempt(openChannel, place);
      if (delivery.kind !== "held") return delivery;
      this.delayReason = delivery.reason;
      await this.hold(delivery.reason, watch.written);
      return delivery;
    } finally {
      watch.dismiss();
    }
  }

  /** While the item is held, every queued item that has a fallback is redirected to it, including this one. */
  private async hold(reason: string, written: Promise<void>): Promise<void> {
    const { repos, config } = this.deps.context;
    const { store, outbox, chats } = repos;
    const { id, chatId } = this.item;
    const fallBack = (): Promise<number[]> =>
      store.persist(() => outbox.fallBack(chatId, FALLBACK_NOTE, reason), this.signal);
    const onWaiting = (where: number): void => {
      // It fails only when Foyer is stopping, and is done again at the next start.
      if (where === chatId) fallBack().catch(() => {});
    };

    const { changes } = this.deps.connections;
    const channel = channelOf(chats.get(chatId));
    let onChange = (): void => {};
    const removed = new Promise<void>((resolve) => {
      onChange = () => void (config.current.roster.isRemoved(channel) && resolve());
    });

    outbox.on("waiting", onWaiting);
    changes.on("change", onChange);
    try {
      if ((await fallBack()).includes(id)) throw new NoLongerWaiting();
      await this.pause(unlessAborted(Promise.race([written, removed]), this.signal));
    } finally {
      outbox.off("waiting", onWaiting);
      changes.off("change", onChange);
    }
  }

  private async pause(wait: Promise<unknown>): Promise<void> {
    this.isPaused = true;
    await wait;
    this.isPaused = false;
  }

  private async follow(address: string): Promise<void> {
    const { repos } = this.deps.context;
    await repos.store.persist(() => moveChat(repos, this.item.chatId, address), this.signal);
  }
}

export function closedWindow({ title }: OpenChannel): Delivery {
  return { kind: "held", reason: `${title} takes no more until someone writes in that chat again.` };
}

export function deliveryOf(error: unknown): Extract<Delivery, { kind: "retry" | "refused" }> {
  const known = error instanceof ChannelError ? error : undefined;
  return known?.permanent
    ? { kind: "refused", remedy: known.message }
    : { kind: "retry", reason: messageOf(error), afterMs: known?.retryAfterMs };
}
