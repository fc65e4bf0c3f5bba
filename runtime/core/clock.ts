export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Milliseconds that only ever pass, however `now` is set. A clock that is never set needs none. */
  monotonic?(): number;
  /** Runs `action` once, after `ms`. The returned function calls it off. */
  after(ms: number, action: () => void): () => void;
}

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const systemClock: Clock = {
  now: Date.now,
  monotonic: () => performance.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

/** Resolves after `ms`, or as soon as `signal` aborts. It never rejects, so check the signal afterwards. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const cancel = clock.after(ms, wake);
    signal.addEventListener("abort", wake);

    function wake(): void {
      cancel();
      signal.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/** Waits for `work`, but for no longer than `ms`. */
export async function within(clock: Clock, ms: number, work: Promise<unknown>): Promise<void> {
  const finished = new AbortController();
  await Promise.race([work, sleep(clock, ms, finished.signal)]).finally(() => finished.abort());
}

/** One second after the first failure, doubling up to `maxMs`. */
export function backoffMs(failures: number, maxMs: number = MINUTE_MS): number {
  return Math.min(SECOND_MS * 2 ** (failures - 1), maxMs);
}
