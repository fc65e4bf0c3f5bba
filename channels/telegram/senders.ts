import type { Sender } from "../port.ts";
import type { Bot } from "./identity.ts";
import type { RawAuthored, RawOrigin, RawUser } from "./updates.ts";

/**
 * Whoever writes in a chat's name (an anonymous admin, a channel) comes with a stand-in `from` that
 * all of Telegram shares. They get an id that no user has and that no direct chat answers to.
 */
export function authorOf(message: RawAuthored, bot: Bot): Sender | undefined {
  const { sender_chat: chat, author_signature: signature } = message;
  if (!chat) return message.from && senderOf(message.from, bot);

  const title = chat.title ?? "Anonymous";
  return {
    id: `chat${chat.id}`,
    name: signature ? `${title} (${signature})` : title,
    kind: message.is_automatic_forward ? "bot" : "person",
  };
}

export function senderOf(user: RawUser, bot: Bot): Sender {
  const id = String(user.id);
  const name = fullName(user) || id;
  if (user.id === bot.id) return { id, name, kind: "self" };
  return { id, name, kind: user.is_bot ? "bot" : "person" };
}

export function originName(origin: RawOrigin): string {
  const userName = origin.sender_user ? fullName(origin.sender_user) : origin.sender_user_name;
  return userName || (origin.sender_chat ?? origin.chat)?.title || "someone";
}

export function fullName(person: { first_name?: string; last_name?: string }): string {
  return [person.first_name, person.last_name].filter(Boolean).join(" ");
}
