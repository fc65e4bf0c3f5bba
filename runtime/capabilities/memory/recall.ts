import { tokensOf } from "../../core/agents/builtin/tokens.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Records } from "../../core/records.ts";
import type { Adviser } from "../../core/turns/adviser.ts";
import type { Memory } from "./memory.ts";
import { forModel } from "./showing.ts";
import { needOf, type Slot } from "./slots.ts";

const MAX_ENTRIES = 5;
const MAX_TOKENS = 800;
const MAX_QUESTION_LENGTH = 2000;

/** Puts the entries that bear on a question into the message that asks it, and so leaves the prompt's prefix alone. */
export function memoryRecall(memory: Memory, { messages, conversations }: Records, gate: Gate): Adviser {
  return {
    standing: () => "Before you say that you do not know something, try memory_search.",
    async recall(turn, chat) {
      const asked = messages.ofTurn(turn.id).flatMap(({ text, quote }) => [text, quote ?? ""]);
      const mayRead = (slot: Slot): boolean =>
        gate.judge(needOf("memory.read", slot), gate.askerOf(turn)).verdict === "allow";
      const hits = await memory.recall(
        chat,
        asked.join("\n").slice(0, MAX_QUESTION_LENGTH),
        MAX_ENTRIES,
        mayRead,
        turn.askerId,
      );
      if (hits.length === 0) return "";

      const { steps } = conversations.transcript(turn.conversationId);
      const isNews = (text: string): boolean => !steps.some(({ entry }) => entry.text.includes(text));
      const chosen = fitting(hits.map(forModel).filter(isNews));
      return chosen.length > 0 ? `<memory>\n${chosen.join("\n")}\n</memory>` : "";
    },
  };
}

function fitting(texts: readonly string[]): string[] {
  const chosen: string[] = [];
  for (const text of texts) {
    if (tokensOf([...chosen, text].join("\n")) <= MAX_TOKENS) chosen.push(text);
  }
  return chosen;
}
