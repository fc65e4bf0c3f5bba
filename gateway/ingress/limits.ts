import type { Message } from "../../channels/port.ts";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { type LocalizedText, sentences } from "../../runtime/core/language/phrase.ts";
import type { RateLimiter } from "../../runtime/core/rate-limiter.ts";
import { grouped } from "../../runtime/core/text.ts";
import type { Config } from "../config/config.ts";
import { say } from "./phrases.ts";

export const MAX_ATTACHMENTS = 20;

export function sizeRefusal(
  { text, attachments }: Message,
  limits: Config["limits"],
): LocalizedText | undefined {
  if (text.length > limits.messageCharacters) {
    const sizes = say`${grouped(text.length)} characters, and I take ${grouped(limits.messageCharacters)}`;
    return say`That message has ${sizes}. Please send it in parts, or as a text file.`;
  }
  if (attachments.length > MAX_ATTACHMENTS) {
    return say`That message has ${attachments.length} files, and I take ${MAX_ATTACHMENTS} at a time. Please send fewer.`;
  }
  return undefined;
}

export function floodNotice(limit: number): LocalizedText {
  return sentences(
    say`That is more than ${limit} messages in a minute.`,
    say`I am skipping this one, and any more of yours until the minute is over, so please send those again afterwards.`,
  );
}

/**
 * Counts a message against its sender's limit per minute. If it is over the limit, gives when that minute began. It
 * counts by send time, so a backlog is not a flood, and by id, so a redelivery counts once.
 */
export function floodStart(
  limiter: RateLimiter,
  sender: string,
  { id, sentAt }: Pick<Message, "id" | "sentAt">,
  limit: number,
): number | undefined {
  const window = limiter.window(sender, { count: limit, perMs: MINUTE_MS });
  // All of a minute's messages are dated at its start, so that they expire together.
  if (window.free(sentAt) > 0) window.uses.set(id, window.oldestAt ?? sentAt);
  return window.uses.has(id) ? undefined : window.oldestAt;
}
