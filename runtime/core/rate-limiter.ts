import { type Clock, MINUTE_MS } from "./clock.ts";

export interface Rate {
  readonly count: number;
  readonly perMs: number;
}

/** The recent uses under one limit: a sliding window. */
export class RateWindow {
  /** When each use was, oldest first, by an id that the caller chooses. */
  readonly uses = new Map<unknown, number>();

  constructor(public rate: Rate) {}

  get oldestAt(): number | undefined {
    return this.uses.values().next().value;
  }

  /** How many more uses the limit allows at that time. */
  free(now: number): number {
    for (const [id, at] of this.uses) {
      if (Math.abs(now - at) < this.rate.perMs) break;
      this.uses.delete(id);
    }
    return this.rate.count - this.uses.size;
  }

  /** Counts a use, unless the limit is reached. */
  take(now: number, id: unknown = Symbol()): boolean {
    if (this.free(now) <= 0) return false;
    this.uses.set(id, now);
    return true;
  }

  /** How long until more than `kept` uses are free. */
  waitMs(now: number, kept = 0): number {
    return this.free(now) > kept ? 0 : (this.oldestAt ?? now) + this.rate.perMs - now;
  }
}

/** A window for each key. It forgets those that have long been idle. */
export class RateLimiter {
  private readonly windows = new Map<string | number, RateWindow>();
  private sweptAt = 0;

  constructor(private readonly clock: Clock) {}

  window(key: string | number, rate: Rate): RateWindow {
    this.sweep();
    const window = this.windows.get(key) ?? new RateWindow(rate);
    window.rate = rate;
    this.windows.set(key, window);
    return window;
  }

  /** Counts a use now, unless the key has had `count` in the last minute. */
  take(key: string | number, count: number): boolean {
    return this.window(key, { count, perMs: MINUTE_MS }).take(this.clock.now());
  }

  private sweep(): void {
    const now = this.clock.now();
    if (now - this.sweptAt < MINUTE_MS) return;
    this.sweptAt = now;
    for (const [key, { uses, rate }] of this.windows)
      if ([...uses.values()].every((at) => now - at > 2 * rate.perMs)) this.windows.delete(key);
  }
}
