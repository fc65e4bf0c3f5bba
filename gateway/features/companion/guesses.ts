import { type Clock, MINUTE_MS } from "../../../runtime/core/clock.ts";

const WINDOW_MS = 5 * MINUTE_MS;
const MAX_FROM_ONE = 10;
/** Whoever has many addresses meets this one. */
const MAX_FROM_ALL = 1000;

interface Guess {
  readonly from: string;
  readonly at: number;
}

/** Counts tries at a code. Each is counted before it is judged, so that many at once get no further than in turn. */
export class Guesses {
  private recent: Guess[] = [];

  constructor(private readonly clock: Clock) {}

  /** Gives what forgives the try, for when it was right. Undefined when there have been too many. */
  count(from: string): (() => void) | undefined {
    const now = this.clock.now();
    this.recent = this.recent.filter(({ at }) => now - at < WINDOW_MS);
    const theirs = this.recent.filter((guess) => guess.from === from);
    if (theirs.length >= MAX_FROM_ONE || this.recent.length >= MAX_FROM_ALL) return undefined;

    const guess = { from, at: now };
    this.recent.push(guess);
    return () => {
      this.recent = this.recent.filter((other) => other !== guess);
    };
  }
}
