import type { Message } from "../../channels/port.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import type { Records } from "../../runtime/core/records.ts";
import type { Invocation } from "./commands.ts";

/** Whether a message is meant for Foyer. */
export function isAddressed(
  message: Message,
  { link, chat, spot, account }: Invocation,
  records: Records,
): boolean {
  if (message.addressed || !isGroup(chat)) return true;

  const session = records.sessions.find(spot);
  const person = records.people.find(account);
  if (!session || !person) return false;

  // Only one picture of an album carries the caption with the mention.
  if (message.album && records.turns.lastQueued(session.id)?.album === message.album) return true;
  // A forum's topic is a room of its own, so only threads under a message have follow-ups.
  const isInThread = link.channel.threads !== undefined && message.thread !== undefined;
  // By when it was sent, since catching up also brings what was said there before the first mention.
  return isInThread && records.messages.hadAsked(session.id, person.personId, message.sentAt);
}
