import { listed, say, type Words } from "../language/phrase.ts";
import { localDay } from "../local-time.ts";
import type { Settings } from "../settings.ts";
import { grouped } from "../text.ts";
import type { UsageLog } from "../turns/usage.ts";

export interface Budget {
  readonly tokensPerDay?: number;
  readonly usdPerDay?: number;
}

export type Budgets = Readonly<Partial<Record<"person" | "chat" | "schedule" | "total", Budget>>>;

export interface Standing {
  readonly whose: "person" | "chat" | "total";
  /** Names the budget and its day. */
  readonly key: string;
  /** Such as "1,200 of 500,000 tokens". */
  readonly text: Words;
  readonly isSpent: boolean;
}

/** How each budget that bears on a person in a chat stands today, by the configured zone's calendar. */
export function standings(
  usage: UsageLog,
  { budgets, timezone }: Settings,
  personId: number,
  chatId: number,
  now: number,
): Standing[] {
  const subjects = [
    { whose: "person", of: { personId }, id: personId },
    { whose: "chat", of: { chatId }, id: chatId },
    { whose: "total", of: {}, id: 0 },
  ] as const;

  return subjects.flatMap(({ whose, of, id }) => {
    const { tokensPerDay, usdPerDay } = budgets[whose] ?? {};
    if (tokensPerDay === undefined && usdPerDay === undefined) return [];

    const day = localDay(now, timezone);
    const { inputTokens, outputTokens, usd } = usage.onDay(day, of);
    const tokens = inputTokens + outputTokens;
    const parts = [
      tokensPerDay !== undefined && say`${grouped(tokens)} of ${grouped(tokensPerDay)} tokens`,
      usdPerDay !== undefined && say`${dollars(usd)} of ${dollars(usdPerDay)}`,
    ];
    const isSpent = tokens >= (tokensPerDay ?? Infinity) || usd >= (usdPerDay ?? Infinity);
    return {
      whose,
      key: `budget ${whose} ${id} ${day}`,
      text: listed(
        parts.filter((part) => part !== false),
        "and",
      ),
      isSpent,
    };
  });
}

export function spentNotice({ whose }: Standing, timezone: string): Words {
  const budget = { person: say`Your budget`, chat: say`This chat's budget`, total: say`This Foyer's budget` }[
    whose
  ];
  return say`${budget} for today is spent, so I have stopped; it starts afresh at midnight (${timezone}), or an owner can raise it.`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
