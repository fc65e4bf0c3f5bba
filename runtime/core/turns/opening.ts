import { isDeepStrictEqual } from "node:util";
import type { Chat } from "../chats/chats.ts";
import type { CallParts } from "../tools/call.ts";
import type { Adviser } from "./adviser.ts";
import { brief, briefContinuation } from "./briefing.ts";
import type { Turn } from "./turns.ts";

interface Recalled {
  /** As it stood when the advisers were asked. */
  readonly chat: Chat;
  readonly texts: readonly string[];
}

export async function recall(
  turn: Turn,
  { records, advisers }: CallParts & { advisers: readonly Adviser[] },
  signal: AbortSignal,
): Promise<Recalled> {
  const chat = records.chats.get(turn.chatId);
  const isNewQuestion =
    turn.state === "queued" && !turn.directCall && !turn.approvalId && !chat.unattended?.isBare;
  const texts = await Promise.all(
    isNewQuestion ? advisers.map((adviser) => adviser.recall?.(turn, chat, signal) ?? "") : [],
  );
  return { chat, texts: texts.filter(Boolean) };
}

/** Marks a turn as running, with its opening entry. Undefined when it is not ready. Call it inside a write. */
export function begin(turnId: number, recalled: Recalled, parts: CallParts): Turn | undefined {
  const { records, workspaces, clock, settings } = parts;
  const turn = records.turns.get(turnId);
  if (turn.state !== "queued" && turn.state !== "paused") return undefined;

  if (turn.state === "queued" && !turn.directCall) {
    // Another message may have joined the turn since it was found ready.
    if (turn.readyAt > clock.now() || records.attachments.pendingFor(turn).length > 0) return undefined;
    if (records.attachments.unheardIn(turnId).length > 0) return undefined;
    // Or outsiders may have joined the chat.
    if (!isDeepStrictEqual(records.chats.get(turn.chatId), recalled.chat)) return undefined;
    const { timezone } = settings();
    const opening = turn.approvalId
      ? briefContinuation(turn, records.approvals.get(turn.approvalId), records, timezone)
      : brief(turn, recalled.texts, records, workspaces, timezone);
    records.conversations.append(turn.conversationId, turnId, opening);
  }
  records.turns.start(turnId);
  return turn;
}
