import type { Spot } from "../chats/sessions.ts";
import type { Records } from "../records.ts";
import type { Settings } from "../settings.ts";

/** The model that was chosen in a thread or its chat, or else for its workspace. */
export function chosenModel(
  spot: Spot,
  { sessions, chats }: Records,
  settings: Settings,
): string | undefined {
  const { workspace } = chats.get(spot.chatId);
  return sessions.modelAt(spot) ?? settings.workspaces.find(({ id }) => id === workspace)?.model;
}
