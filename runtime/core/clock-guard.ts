import { EventEmitter } from "node:events";
import { type Clock, DAY_MS, HOUR_MS, MINUTE_MS } from "./clock.ts";
import { type LocalizedText, sentences } from "./language/phrase.ts";
import { say } from "./language/phrases.ts";
import { localDay } from "./local-time.ts";
import type { Store } from "./store/store.ts";

/** A forward jump of up to this length is treated as ordinary downtime. */
const TOLERANCE_MS = 7 * DAY_MS;
/** A gap of up to this length is plausible, so Foyer waits only long enough for the clock to synchronise. */
const PLAUSIBLE_MS = 90 * DAY_MS;
const SHORT_WAIT_MS = 15 * MINUTE_MS;
const LONG_WAIT_MS = 7 * DAY_MS;

interface ClockJump {
  /** When the doubt ends by itself, on the scale of `knownAt`. Never, once a platform's time has disagreed. */
  endsAt: number;
  readonly gapMs: number;
}

/**
 * Detects a clock that has jumped ahead, which looks the same as downtime. Irreversible work waits until the clock is
 * corrected, a platform confirms it, or some time passes with no evidence against it.
 */
export class ClockGuard extends EventEmitter<{ doubted: []; trusted: [] }> {
  /** The last time that was trusted, plus the time that Foyer has run since. */
  private knownAt: number;
  private lastTick: number;
  private doubt: ClockJump | undefined;
  private isStarted = false;
  private cancelTimer = (): void => {};

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {
    super();
    this.knownAt = store.get<{ at: number }>("SELECT known_at AS at FROM clock")?.at ?? clock.now();
    this.lastTick = this.tick();
  }

  /** Keeps the time on disk for the next start, and looks at a doubted clock every minute. */
  start(): void {
    const isTrusted = this.isTrusted();
    const save = () => this.store.run("INSERT OR REPLACE INTO clock VALUES (1, ?)", Math.round(this.knownAt));
    // The store reports a disk that fails, and the next round tries again.
    this.store.write(save).catch(() => {});
    this.cancelTimer();
    this.cancelTimer = this.clock.after(isTrusted ? HOUR_MS : MINUTE_MS, () => this.start());
    this.isStarted = true;
  }

  stop(): void {
    this.isStarted = false;
    this.cancelTimer();
  }

  isTrusted(): boolean {
    const [now, tick] = [this.clock.now(), this.tick()];
    this.knownAt += tick - this.lastTick;
    this.lastTick = tick;

    const gapMs = now - this.knownAt;
    const isTrusted = gapMs <= TOLERANCE_MS || this.knownAt >= (this.doubt?.endsAt ?? Infinity);
    // A machine without a battery starts far in the past, and its clock being put right is then no jump.
    if (isTrusted && gapMs >= -TOLERANCE_MS) this.knownAt = now;
    if (isTrusted === (this.doubt === undefined)) return isTrusted;

    const waitMs = gapMs <= PLAUSIBLE_MS ? SHORT_WAIT_MS : LONG_WAIT_MS;
    this.doubt = isTrusted ? undefined : { endsAt: this.knownAt + waitMs, gapMs };
    if (this.isStarted) this.start();
    this.emit(isTrusted ? "trusted" : "doubted");
    return isTrusted;
  }

  agreesWith(time: number): boolean {
    return Math.abs(this.clock.now() - time) <= TOLERANCE_MS;
  }

  /** Checks the clock against the time that a platform reports. */
  witness(time: number): void {
    this.isTrusted();
    if (this.agreesWith(time)) this.knownAt = this.clock.now();
    else if (this.doubt) this.doubt.endsAt = Infinity;
    this.isTrusted();
  }

  /** For the owners, while the clock is doubted. */
  problem(timezone: string): LocalizedText | undefined {
    if (!this.doubt) return undefined;
    const today = localDay(this.clock.now(), timezone);
    const days = Math.round(this.doubt.gapMs / DAY_MS);
    return sentences(
      say`This machine's clock says ${today}, which is ${days} days after Foyer last ran.`,
      say`In case that is wrong, schedules wait and no old records are removed.`,
      say`If the date is wrong, correct the clock. If it is right, send me any message in a chat app, and everything goes on.`,
    );
  }

  private tick(): number {
    return this.clock.monotonic?.() ?? this.clock.now();
  }
}
