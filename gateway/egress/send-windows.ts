import { EventEmitter } from "node:events";
import type { Place } from "../../channels/port.ts";
import { addressOf } from "../address.ts";
import type { OpenChannel } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";

export interface Watch {
  readonly written: Promise<void>;
  dismiss(): void;
}

/**
 * For platforms on which a bot may send only after someone wrote to it. Windows are keyed by the platform's chat id,
 * since a direct chat that Foyer opens has another address until its person writes.
 */
export class SendWindowTracker {
  private readonly writes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly context: GatewayContext) {}

  /** Someone has written. Call it inside a write. */
  open(openChannel: OpenChannel, chat: string, at: number): void {
    const { store, sendWindows } = this.context.repos;
    const address = addressOf(openChannel.id, chat);
    if (openChannel.channel.window) sendWindows.open(address, at);
    store.afterCommit(() => this.writes.emit(address));
  }

  /** Start watching before a send, so that a message which arrives during the platform's refusal is not missed. */
  watch(openChannel: OpenChannel, place: Place): Watch {
    const address = addressOf(openChannel.id, place.chat);
    let wake = (): void => {};
    const written = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.writes.on(address, wake);
    return { written, dismiss: () => this.writes.off(address, wake) };
  }

  /** Without a stored count, the send is tried and the platform decides. */
  sendsLeft({ id, channel: { window } }: OpenChannel, place: Place): number {
    const used = window && this.context.repos.sendWindows.of(addressOf(id, place.chat));
    if (!window || !used) return Number.POSITIVE_INFINITY;
    return this.context.clock.now() - used.openedAt < window.lastsMs ? window.sends - used.sends : 0;
  }

  openedAt({ id, channel }: OpenChannel, place: Place): number {
    return (channel.window && this.context.repos.sendWindows.of(addressOf(id, place.chat))?.openedAt) ?? 0;
  }

  /** Records that the platform closed the window early, so that a restart does not retry. A newer window stays open. */
  async close(
    { id, channel: { window } }: OpenChannel,
    place: Place,
    openedAt: number,
    signal: AbortSignal,
  ): Promise<void> {
    const { store, sendWindows } = this.context.repos;
    if (window)
      await store.persist(() => sendWindows.useUp(addressOf(id, place.chat), openedAt, window.sends), signal);
  }

  async spend(openChannel: OpenChannel, place: Place, signal: AbortSignal): Promise<void> {
    const { store, sendWindows } = this.context.repos;
    if (openChannel.channel.window)
      await store.persist(() => sendWindows.spend(addressOf(openChannel.id, place.chat)), signal);
  }
}
