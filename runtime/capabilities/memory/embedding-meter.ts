import { tokensOf } from "../../core/agents/builtin/tokens.ts";
import { localDay } from "../../core/local-time.ts";
import { type BudgetDeps, spentBudget } from "../../core/permissions/budgets.ts";
import type { Payer } from "../../core/turns/usage.ts";

export interface Text {
  readonly text: string;
  readonly payer: Payer;
}

/** A memory file counts for the person or the chat in whose folder it lies, and a shared one in the total alone. */
export function payerOf(path: string): Payer {
  const [, kind, id] = /^[^/]+\/memory\/(people|chats)\/(\d+)\//.exec(path) ?? [];
  if (!kind) return {};
  return kind === "people" ? { askerId: Number(id) } : { chatId: Number(id) };
}

/** Counts embeddings against the budgets. */
export class EmbeddingMeter {
  constructor(private readonly deps: BudgetDeps) {}

  isSpent({ askerId, chatId }: Payer): boolean {
    if (askerId === undefined || chatId === undefined) return false;
    return spentBudget(askerId, this.deps.repos.chats.get(chatId), this.deps) !== undefined;
  }

  /** The endpoint's count for a request is shared out by the length of its texts. Without one, that is the count. */
  charge(texts: readonly Text[], reported: number | undefined): Promise<void> {
    const { repos, clock, settings } = this.deps;
    const estimate = texts.reduce((sum, { text }) => sum + tokensOf(text), 0);
    const scale = reported === undefined ? 1 : reported / Math.max(estimate, 1);
    const day = localDay(clock.now(), settings().timezone);
    return repos.store.write(() => {
      for (const { text, payer } of texts) {
        const inputTokens = Math.round(tokensOf(text) * scale);
        repos.usage.record(
          payer,
          { model: "embeddings", inputTokens, cachedTokens: 0, outputTokens: 0, usd: 0 },
          day,
        );
      }
    });
  }
}
