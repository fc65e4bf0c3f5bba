import type { Chat } from "../chats/chats.ts";
import type { ContextSource } from "./transcript.ts";
import type { Turn } from "./turns.ts";

interface RecalledContext {
  readonly text: string;
  readonly sources: readonly ContextSource[];
}

/** A capability that has something to tell every agent unasked. */
export interface ContextProvider {
  /** Added to the instructions, so it must stay the same from turn to turn, whoever asks. */
  standing?(chat: Chat): string;
  /** Work that a turn has to wait for. It runs once the turn's files are downloaded, and takes no slot. */
  prepare?(turn: Turn): Promise<void>;
  /** False when `prepare` has to run again, because another message has joined the turn. */
  isReady?(turn: Turn): boolean;
  /** Added to the message that opens a turn. */
  recall?(turn: Turn, chat: Chat, signal: AbortSignal): Promise<string | RecalledContext>;
  /** Takes what it has told a conversation out of it again, where that no longer holds. It runs before each step. */
  revise?(turn: Turn, chat: Chat, signal: AbortSignal): Promise<void>;
}
