import { setMaxListeners } from "node:events";
import { type Clock, MINUTE_MS, SECOND_MS } from "./clock.ts";

/** A controller that lasts as long as its owner. Any number of listeners may wait on it. */
export function lifetime(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** The result of `work`, or undefined as soon as `signal` aborts, even if `work` ignores the signal. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

/** A signal that aborts when `outer` does, or when the time is up. Call `clear` once the work has ended. */
export class Deadline {
  /** The time ran out, as opposed to `outer` aborting. */
  isOver = false;
  private readonly controller = new AbortController();
  private readonly abort = (): void => this.controller.abort();
  private cancelTimer = (): void => {};

  constructor(
    private readonly clock: Clock,
    private readonly ms: number,
    private readonly outer?: AbortSignal,
  ) {
    if (outer?.aborted) this.abort();
    outer?.addEventListener("abort", this.abort);
    this.extend();
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Starts the time again, after a sign of life. */
  extend(): void {
    this.cancelTimer();
    this.cancelTimer = this.clock.after(this.ms, () => {
      this.isOver = true;
      this.abort();
    });
  }

  clear(): void {
    this.cancelTimer();
    this.outer?.removeEventListener("abort", this.abort);
  }
}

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
  const deadline = new Deadline(clock, ms);
  await unlessAborted(work, deadline.signal).finally(() => deadline.clear());
}

/** One second after the first failure, doubling up to `maxMs`. */
export function backoffMs(failures: number, maxMs: number = MINUTE_MS): number {
  return Math.min(SECOND_MS * 2 ** (failures - 1), maxMs);
}

/**
 * Repeats `work` until it succeeds. `waitMs` gives the pause after a failure, or undefined to give up. It then throws
 * that failure, as it does once `signal` has aborted.
 */
export async function retry<T>(
  clock: Clock,
  signal: AbortSignal,
  work: () => Promise<T>,
  waitMs: (error: unknown, failures: number) => number | undefined,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      const ms = signal.aborted ? undefined : waitMs(error, failures);
      if (ms !== undefined) await sleep(clock, ms, signal);
      if (ms === undefined || signal.aborted) throw error;
    }
  }
}
