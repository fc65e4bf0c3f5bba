import type { Chat } from "../chats/chats.ts";
import { listed, say, type Words } from "../language/phrase.ts";
import { localDay } from "../local-time.ts";
import type { Settings } from "../settings.ts";
import { grouped } from "../text.ts";
import type { UsageLog } from "../turns/usage.ts";

export interface Budget {
  readonly tokensPerDay?: number;
  readonly usdPerDay?: number;
}

export type Whose = "person" | "chat" | "schedule" | "total";
export type Budgets = Readonly<Partial<Record<Whose, Budget>>>;

export interface Standing {
  readonly whose: Whose;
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
  { id: chatId, unattended }: Chat,
  now: number,
): Standing[] {
  const here = { whose: unattended ? "schedule" : "chat", of: { chatId }, id: chatId } as const;
  const subjects = [
    { whose: "person", of: { personId }, id: personId, budget: budgets.person },
    { ...here, budget: budgets[here.whose] },
    { ...here, budget: unattended?.budget },
    { whose: "total", of: {}, id: 0, budget: budgets.total },
  ] as const;

  return subjects.flatMap(({ whose, of, id, budget }) => {
    const { tokensPerDay, usdPerDay } = budget ?? {};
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
  const budget = {
    person: say`Your budget`,
    chat: say`This chat's budget`,
    schedule: say`This schedule's budget`,
    total: say`This Foyer's budget`,
  }[whose];
  return say`${budget} for today is spent, so I have stopped; it starts afresh at midnight (${timezone}), or an owner can raise it.`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
