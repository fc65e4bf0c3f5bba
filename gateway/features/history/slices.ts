import { ChannelError, type History, type Message, type Place } from "../../../channels/port.ts";
import type { Span } from "../../../runtime/capabilities/recall/span.ts";
import { backoffMs, sleep, unlessAborted } from "../../../runtime/core/async.ts";
import { type Clock, DAY_MS, MINUTE_MS } from "../../../runtime/core/clock.ts";

const MIN_WIDTH_MS = MINUTE_MS;
const MAX_WIDTH_MS = 14 * DAY_MS;
/** A slice is held in memory whole, so its width follows how much was said. */
const FEW_MESSAGES = 200;
const MANY_MESSAGES = 2000;
const MAX_ATTEMPTS = 6;

export interface Slice {
  readonly messages: readonly Message[];
  /** Everything before this has now been read. */
  readonly through: number;
  /** Set when the slice could not be read, and will be tried again after so long. */
  readonly waitMs?: number;
}

/** Reads a span from its start. It waits out rate limits for as long as they last, and ends when `signal` aborts. */
export async function* slicesOf(
  history: History,
  place: Place,
  span: Span,
  clock: Clock,
  signal: AbortSignal,
): AsyncGenerator<Slice> {
  let through = span.since;
  let width = DAY_MS;
  let failures = 0;

  while (through < span.until && !signal.aborted) {
    const end = Math.min(through + width, span.until);
    let messages: Message[] | undefined;
    try {
      messages = await unlessAborted(history.read(place, through, signal, end), signal);
    } catch (error) {
      if (!(error instanceof ChannelError) || error.permanent) throw error;
      if (error.retryAfterMs === undefined && ++failures >= MAX_ATTEMPTS) throw error;
      const waitMs = error.retryAfterMs ?? backoffMs(failures);
      // A slice starts over, so one that takes more requests than the limit allows would never be read.
      width = narrower(end - through);
      yield { messages: [], through, waitMs };
      await sleep(clock, waitMs, signal);
    }
    if (!messages) continue;

    if (messages.length < FEW_MESSAGES) width = Math.min(2 * width, MAX_WIDTH_MS);
    if (messages.length > MANY_MESSAGES) width = narrower(width);
    failures = 0;
    through = end;
    yield { messages, through };
  }
}

function narrower(width: number): number {
  return Math.max(Math.floor(width / 2), MIN_WIDTH_MS);
}
