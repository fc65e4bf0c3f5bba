import type { Rate } from "../../channels/port.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { type Clock, MINUTE_MS, sleep } from "../../runtime/core/clock.ts";
import type { Link } from "../connections/link.ts";

interface Use {
  at: number;
}

/** The recent sends under one of a platform's limits. */
class Window {
  uses: Use[] = [];

  constructor(readonly rate: Rate) {}

  free(now: number): number {
    this.uses = this.uses.filter((use) => now - use.at < this.rate.perMs);
    return this.rate.count - this.uses.length;
  }

  waitMs(now: number, leavesRoom = false): number {
    const kept = leavesRoom ? Math.floor(this.rate.count / 4) : 0;
    return this.free(now) > kept ? 0 : Math.min(...this.uses.map((use) => use.at)) + this.rate.perMs - now;
  }
}

/** Keeps sends within each platform's limits, overall and for each chat. */
export class Pacer {
  private readonly windows = new Map<string, Window>();
  private sweptAt = 0;

  constructor(private readonly clock: Clock) {}

  /**
   * Sends as soon as the limits allow. What yields leaves a quarter of the overall limit to other chats.
   * Undefined when `signal` aborts first.
   */
  async send<T>(
    link: Link,
    chat: Chat,
    send: () => Promise<T>,
    signal: AbortSignal,
    yields = false,
  ): Promise<T | undefined> {
    while (!signal.aborted) {
      const windows = this.windowsFor(link, chat);
      const [own, overall] = windows;
      const now = this.clock.now();
      const waitMs = Math.max(0, own?.waitMs(now) ?? 0, overall?.waitMs(now, yields) ?? 0);
      if (waitMs === 0) return this.count(windows, send);
      await sleep(this.clock, waitMs, signal);
    }
    return undefined;
  }

  /** Sends now, but only if that leaves a quarter of each limit for messages that matter more. */
  async sendIfSpare<T>(link: Link, chat: Chat, send: () => Promise<T>): Promise<T | undefined> {
    const windows = this.windowsFor(link, chat);
    const hasSpare = windows.every((window) => window.free(this.clock.now()) - 1 >= window.rate.count / 4);
    return hasSpare ? this.count(windows, send) : undefined;
  }

  /** The platform counts a send at some moment before it answers, so the answer's time is the safe one. */
  private async count<T>(windows: Window[], send: () => Promise<T>): Promise<T> {
    const use = { at: this.clock.now() };
    for (const window of windows) window.uses.push(use);
    try {
      return await send();
    } finally {
      use.at = this.clock.now();
    }
  }

  private windowsFor({ id, channel: { pace }, pacing }: Link, chat: Chat): Window[] {
    if (!pace || !pacing) return [];
    this.sweep();
    const own = this.window(`${id} ${chat.id}`, isGroup(chat) ? pace.group : pace.direct);
    return pace.overall ? [own, this.window(id, pace.overall)] : [own];
  }

  private window(key: string, rate: Rate): Window {
    const window = this.windows.get(key) ?? new Window(rate);
    this.windows.set(key, window);
    return window;
  }

  private sweep(): void {
    const now = this.clock.now();
    if (now - this.sweptAt < MINUTE_MS) return;
    this.sweptAt = now;
    for (const [key, window] of this.windows) {
      if (window.free(now) === window.rate.count) this.windows.delete(key);
    }
  }
}
