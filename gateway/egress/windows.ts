import { EventEmitter } from "node:events";
import type { Place } from "../../channels/port.ts";
import { addressOf } from "../address.ts";
import type { Basics } from "../basics.ts";
import type { Link } from "../connections/link.ts";

export interface Watch {
  readonly written: Promise<void>;
  dismiss(): void;
}

/**
 * For the platforms on which a bot may speak only after it was spoken to. They go by the platform's id of a chat,
 * since a direct chat that Foyer opens has another address until its person writes.
 */
export class Windows {
  private readonly writes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly basics: Basics) {}

  /** Someone has written. Call it inside a write. */
  open(link: Link, chat: string, at: number): void {
    const { store, sendWindows } = this.basics.records;
    const address = addressOf(link.id, chat);
    if (link.channel.window) sendWindows.open(address, at);
    store.afterCommit(() => this.writes.emit(address));
  }

  /** Begin it before a send, so that a message which crosses the platform's refusal is not missed. */
  watch(link: Link, place: Place): Watch {
    const address = addressOf(link.id, place.chat);
    let wake = (): void => {};
    const written = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.writes.on(address, wake);
    return { written, dismiss: () => this.writes.off(address, wake) };
  }

  /** Where nothing has been counted, the platform is the judge. */
  sendsLeft({ id, channel: { window } }: Link, place: Place): number {
    const used = window && this.basics.records.sendWindows.of(addressOf(id, place.chat));
    if (!window || !used) return Number.POSITIVE_INFINITY;
    return this.basics.clock.now() - used.openedAt < window.lastsMs ? window.sends - used.sends : 0;
  }

  openedAt({ id, channel }: Link, place: Place): number {
    return (channel.window && this.basics.records.sendWindows.of(addressOf(id, place.chat))?.openedAt) ?? 0;
  }

  /** The platform has closed it early, so that even a restart does not try again. One opened since stays open. */
  async close(
    { id, channel: { window } }: Link,
    place: Place,
    openedAt: number,
    signal: AbortSignal,
  ): Promise<void> {
    const { store, sendWindows } = this.basics.records;
    if (window)
      await store.persist(() => sendWindows.useUp(addressOf(id, place.chat), openedAt, window.sends), signal);
  }

  async spend(link: Link, place: Place, signal: AbortSignal): Promise<void> {
    const { store, sendWindows } = this.basics.records;
    if (link.channel.window)
      await store.persist(() => sendWindows.spend(addressOf(link.id, place.chat)), signal);
  }
}
