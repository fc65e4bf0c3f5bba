import type { Message } from "../../channels/port.ts";
import { type Clock, MINUTE_MS } from "../../runtime/core/clock.ts";
import { sentences, type Words } from "../../runtime/core/language/phrase.ts";
import { grouped } from "../../runtime/core/text.ts";
import type { Config } from "../config/config.ts";
import { say } from "./phrases.ts";

export const MAX_ATTACHMENTS = 20;

export function sizeRefusal({ text, attachments }: Message, limits: Config["limits"]): Words | undefined {
  if (text.length > limits.messageCharacters) {
    const sizes = say`${grouped(text.length)} characters, and I take ${grouped(limits.messageCharacters)}`;
    return say`That message has ${sizes}. Please send it in parts, or as a text file.`;
  }
  if (attachments.length > MAX_ATTACHMENTS) {
    return say`That message has ${attachments.length} files, and I take ${MAX_ATTACHMENTS} at a time. Please send fewer.`;
  }
  return undefined;
}

export function floodNotice(limit: number): Words {
  return sentences(
    say`That is more than ${limit} messages in a minute.`,
    say`I am skipping this one, and any more of yours until the minute is over, so please send those again afterwards.`,
  );
}

interface Minute {
  readonly start: number;
  /** By id, so that a message that could not be stored and comes again counts once. */
  readonly messages: Set<string>;
}

/** Counts by when messages were sent, so that a backlog which arrives at once after downtime is no flood. */
export class FloodGuard {
  private readonly minutes = new Map<string, Minute>();
  private sweptAt = 0;

  constructor(private readonly clock: Clock) {}

  /** When the sender's minute began, if this message is over its limit. */
  count(sender: string, { id, sentAt }: Pick<Message, "id" | "sentAt">, limit: number): number | undefined {
    let minute = this.minutes.get(sender);
    if (!minute || Math.abs(sentAt - minute.start) >= MINUTE_MS) {
      this.sweep();
      minute = { start: sentAt, messages: new Set() };
      this.minutes.set(sender, minute);
    }

    if (minute.messages.size < limit) minute.messages.add(id);
    return minute.messages.has(id) ? undefined : minute.start;
  }

  private sweep(): void {
    const now = this.clock.now();
    if (now - this.sweptAt < MINUTE_MS) return;
    this.sweptAt = now;
    for (const [sender, { start }] of this.minutes) {
      if (now - start > 2 * MINUTE_MS) this.minutes.delete(sender);
    }
  }
}
