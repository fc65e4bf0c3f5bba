import type { Revision } from "../port.ts";
import type { Directory } from "./directory.ts";
import { contentOf, isOwn, isSpoken } from "./messages.ts";
import type { MessageEvent, SlackMessage } from "./payloads.ts";

/** The bot's own changes are left out: a live preview makes one every few seconds. */
export async function toRevision(event: MessageEvent, directory: Directory): Promise<Revision | undefined> {
  const { channel: chatId, message, previous_message: previous } = event;
  const self = await directory.self();
  if ([message, previous].some((version) => version && isOwn(version, self))) return undefined;

  // A deleted message that has replies is changed into a placeholder.
  const goneId = message?.subtype === "tombstone" ? message.ts : event.deleted_ts;
  if (goneId) return { kind: "revision", chatId, messageId: goneId, text: null };

  if (!message || !isSpoken(message)) return undefined;
  const text = await newText(message, previous, directory);
  return text === undefined ? undefined : { kind: "revision", chatId, messageId: message.ts, text };
}

/** Slack also reports a link preview or a new reply as a change. */
async function newText(
  message: SlackMessage,
  previous: SlackMessage | undefined,
  directory: Directory,
): Promise<string | undefined> {
  const [now, before] = await Promise.all([
    contentOf(message, directory),
    previous && contentOf(previous, directory),
  ]);
  const hasChanged = before ? now.text !== before.text : message.edited !== undefined;
  return hasChanged ? now.text : undefined;
}
