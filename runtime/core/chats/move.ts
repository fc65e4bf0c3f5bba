import type { Repositories } from "../repositories.ts";

/** Lets a chat go on under a new address, with its approval, its history and its waiting replies. */
export function moveChat(
  { chats, entryRequests, messages, outbox, previews, turns }: Repositories,
  chatId: number,
  address: string,
): void {
  if (chats.get(chatId).address === address) return;

  // The new address may already have a row, as a group that waits for approval.
  const double = chats.find(address);
  if (double && double.id !== chatId) entryRequests.close(double.id);

  chats.move(chatId, address);
  // The old message ids would point at other messages there.
  messages.forgetMessageIds(chatId);
  outbox.forgetMessageIds(chatId);
  previews.forgetChat(chatId);
  turns.forgetMessageIds(chatId);
}
