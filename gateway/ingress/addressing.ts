import type { Message } from "../../channels/port.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import type { Invocation } from "./commands.ts";

/** Whether a message is meant for Foyer. */
export function isAddressed(
  message: Message,
  { openChannel, chat, threadRef, account }: Invocation,
  repos: Repositories,
): boolean {
  if (message.addressed || !isGroup(chat)) return true;

  const session = repos.sessions.find(threadRef);
  const person = repos.people.find(account);
  if (!session || !person) return false;

  // Only one picture of an album carries the caption with the mention.
  if (message.album && repos.turns.lastQueued(session.id)?.album === message.album) return true;
  // A forum's topic is a room of its own, so only threads under a message have follow-ups.
  const isInThread = openChannel.channel.threads !== undefined && message.thread !== undefined;
  // By when it was sent, since catching up also brings what was said there before the first mention.
  return isInThread && repos.messages.hadAsked(session.id, person.personId, message.sentAt);
}
