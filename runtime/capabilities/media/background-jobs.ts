import { lifetime, within } from "../../core/async.ts";
import type { Clock } from "../../core/clock.ts";

/** Requests that outlast their turn. They are being paid for, so only Foyer's own stop cuts them short. */
export class BackgroundJobs {
  private readonly life = lifetime();
  private readonly running = new Set<Promise<unknown>>();

  constructor(private readonly clock: Clock) {}

  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const job = work(this.life.signal).finally(() => this.running.delete(job));
    this.running.add(job);
    return job;
  }

  async stop(graceMs: number): Promise<void> {
    await within(this.clock, graceMs, Promise.allSettled(this.running));
    this.life.abort();
    await Promise.allSettled(this.running);
  }
}
