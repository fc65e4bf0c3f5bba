import { z } from "zod";
import { type StoredMessage, speakerOf } from "../../core/chats/messages.ts";
import { localTime } from "../../core/local-time.ts";
import type { Records } from "../../core/records.ts";
import type { Settings } from "../../core/settings.ts";
import { shorten, sliceWhole } from "../../core/text.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Turn } from "../../core/turns/turns.ts";
import { ChatIndex } from "./chat-index.ts";
import { termsOf } from "../../core/search/words.ts";

const EXCERPT_LENGTH = 800;

const input = z.object({
  query: z.string().max(1000).describe("Key words"),
  limit: z.int().min(1).max(50).default(10),
});

export function chatSearch(
  { store, messages }: Records,
  settings: () => Settings,
): Tool<z.infer<typeof input>> {
  const index = new ChatIndex(store, messages);

  async function search({ query, limit }: z.infer<typeof input>, turn: Turn): Promise<string> {
    const terms = termsOf(query);
    if (terms.length === 0) return "The query has no words in it.";

    // The question itself always matches, and tells the model nothing.
    const matches = await index.search(turn.chatId, terms, limit + messages.ofTurn(turn.originId).length);
    const earlier = matches.filter((message) => message.turnId !== turn.originId).slice(0, limit);
    const lines = earlier.map((message) => line(message, terms, settings().timezone));
    return lines.join("\n") || "Nothing in this chat matches.";
  }

  return {
    name: "chat_search",
    description: "Search everything that was said earlier in this chat and its threads. Best matches first.",
    input,
    scope: "chat.read",
    readOnly: true,
    everyday: true,
    plan: (input, { turn, chat }) => ({
      need: { resource: chat.account ?? chat.address, free: true, reads: true },
      run: () => search(input, turn),
    }),
  };
}

function line(message: StoredMessage, terms: readonly string[], timezone: string): string {
  const text = message.quote ? `${message.text} [quoting ${message.quote}]` : message.text;
  return `${localTime(message.sentAt, timezone)} ${speakerOf(message)}: ${excerpt(text, terms)}`;
}

/** A long message is shown from shortly before its first match. */
function excerpt(text: string, terms: readonly string[]): string {
  const lower = text.toLowerCase();
  const found = terms.map((term) => lower.indexOf(term)).filter((position) => position >= 0);
  const start =
    text.length > EXCERPT_LENGTH && found.length > 0 ? Math.min(...found) - EXCERPT_LENGTH / 4 : 0;
  return shorten(start > 0 ? `…${sliceWhole(text, start)}` : text, EXCERPT_LENGTH);
}
