import type { Clock } from "./clock.ts";

/** Aborts a request when `outer` does, or when it has not been fed for a while. */
export class Watchdog {
  stalled = false;
  private readonly controller = new AbortController();
  private readonly abort = (): void => this.controller.abort();
  private cancelTimer = (): void => {};

  constructor(
    private readonly clock: Clock,
    private readonly patienceMs: number,
    private readonly outer: AbortSignal,
  ) {
    if (outer.aborted) this.abort();
    outer.addEventListener("abort", this.abort);
    this.feed();
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  feed(): void {
    this.cancelTimer();
    this.cancelTimer = this.clock.after(this.patienceMs, () => {
      this.stalled = true;
      this.abort();
    });
  }

  dismiss(): void {
    this.cancelTimer();
    this.outer.removeEventListener("abort", this.abort);
  }
}
