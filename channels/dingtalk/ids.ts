import { createHash } from "node:crypto";

/** A direct chat is reached by its user's id, and nothing in an id's own shape tells a user from a group. */
const DIRECT = "dm-";
const OUTSIDER = "outsider-";

export function directChatOf(userId: string): string {
  return DIRECT + userId;
}

/** The user at the other end of a direct chat. A group has none. */
export function userOf(chatId: string): string | undefined {
  return chatId.startsWith(DIRECT) ? chatId.slice(DIRECT.length) : undefined;
}

/** Stands in for a missing staff id. DingTalk's own id for such a person holds colons, which addresses cannot. */
export function outsiderId(senderId: string): string {
  return OUTSIDER + createHash("sha256").update(senderId).digest("hex").slice(0, 24);
}

/** Nothing but a session webhook reaches such a chat. */
export function isWithOutsider(chatId: string): boolean {
  return chatId.startsWith(DIRECT + OUTSIDER);
}
