import type { Chat } from "../chats/chats.ts";
import type { Turn } from "./turns.ts";

/** A capability that has something to tell every agent unasked. */
export interface Adviser {
  /** Added to the instructions, so it must stay the same from turn to turn, whoever asks. */
  standing?(chat: Chat): string;
  /** Added to the message that opens a turn. */
  recall?(turn: Turn, chat: Chat, signal: AbortSignal): Promise<string>;
}
