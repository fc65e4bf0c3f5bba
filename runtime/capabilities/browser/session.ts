import { EventEmitter } from "node:events";
import PQueue from "p-queue";
import { Deadline, unlessAborted } from "../../core/async.ts";
import { MINUTE_MS, SECOND_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { Browser } from "./browser.ts";
import { loadBrowser } from "./load.ts";
import type { BrowserDeps } from "./settings.ts";

/** Longer than the waits of any one step together, so only a page that has hung runs into it. */
export const STEP_MS = 80 * SECOND_MS;

export interface Use {
  readonly signal: AbortSignal;
  /** Without it, a closed browser is a refusal. */
  readonly opens?: boolean;
  readonly timeoutMs?: number;
}

export const NO_PAGE =
  "No page is open: the browser closes when it is idle, and when Foyer restarts. Call browser_open.";

/** One audience's browser session, open or closed. Uses are queued, one at a time. */
export class BrowserSession extends EventEmitter<{ changed: [] }> {
  /** Undefined until Chromium has started. */
  browser: Browser | undefined;
  usedAt = 0;
  /** Its profile has been removed, or Foyer is stopping. */
  isGone = false;
  private started: Promise<Browser> | undefined;
  private closed: Promise<void> = Promise.resolve();
  private closings = 0;
  private readonly queue = new PQueue({ concurrency: 1 });
  private cancelIdle = (): void => {};

  constructor(
    private readonly folder: string,
    private readonly deps: BrowserDeps,
    /** Resolves when one more browser may start. */
    private readonly makeRoom: () => Promise<unknown>,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get isOpen(): boolean {
    return this.started !== undefined;
  }

  get isBusy(): boolean {
    return this.queue.pending > 0;
  }

  /** No Chromium has its profile, and none is about to. */
  get isVacant(): boolean {
    return !this.isOpen && !this.isBusy && this.closings === 0;
  }

  use<T>(use: Use, work: (browser: Browser, signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.queue.add(async () => {
      use.signal.throwIfAborted();
      const deadline = new Deadline(this.deps.clock, use.timeoutMs ?? STEP_MS, use.signal);
      this.cancelIdle();
      try {
        const browser = await this.opened(use.opens);
        deadline.signal.throwIfAborted();
        const result = await unlessAborted(work(browser, deadline.signal), deadline.signal);
        deadline.signal.throwIfAborted();
        return result as T;
      } catch (error) {
        if (!deadline.isOver) throw error;
        await this.close();
        throw new Refusal("The page took too long, so the browser was closed. It can be opened again.");
      } finally {
        deadline.clear();
        this.rest();
      }
    });
  }

  /** Resolves once Chromium has written its profile and exited. */
  close(): Promise<void> {
    const { started } = this;
    if (!started) return this.closed;
    this.cancelIdle();
    this.started = undefined;
    this.browser = undefined;
    this.closings++;
    // One that never started, or has crashed, has nothing to close.
    this.closed = started
      .then((browser) => browser.close())
      .catch(() => {})
      .finally(() => this.closings--);
    this.emit("changed");
    return this.closed;
  }

  leave(): Promise<void> {
    this.isGone = true;
    this.emit("changed");
    return this.close();
  }

  private async opened(mayOpen = false): Promise<Browser> {
    if (this.browser) return this.browser;
    if (!mayOpen || this.isGone) throw new Refusal(NO_PAGE);

    const started = Promise.all([loadBrowser(), this.makeRoom(), this.closed]).then(([{ Browser }]) =>
      Browser.open(this.folder, this.deps),
    );
    this.started = started;
    const browser = await started.catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    if (this.started !== started) throw new Refusal(NO_PAGE);

    browser.on("changed", () => this.emit("changed"));
    browser.on("closed", () => this.browser === browser && void this.close());
    this.browser = browser;
    this.emit("changed");
    return browser;
  }

  private rest(): void {
    const { clock, settings } = this.deps;
    this.usedAt = clock.now();
    if (this.isOpen)
      this.cancelIdle = clock.after(settings().browser.idleMinutes * MINUTE_MS, () => void this.close());
  }
}
