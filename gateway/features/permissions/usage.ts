import { z } from "zod";
import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { DAY_MS } from "../../../runtime/core/clock.ts";
import { localDay } from "../../../runtime/core/local-time.ts";
import { unattendedBudget } from "../../../runtime/core/permissions/budgets.ts";
import { type Budget, type Spent, spentBy } from "../../../runtime/core/turns/usage.ts";
import type { ApiDeps } from "../../feature.ts";
import { type Route, route } from "../../http/route.ts";
import { viewsOf } from "../../http/views.ts";

const MAX_LISTED = 200;

const spent = z.object({ tokens: z.number(), usd: z.number() });
const budgetView = z.object({ tokens_per_day: z.number().nullable(), usd_per_day: z.number().nullable() });
const standing = spent.extend({
  kind: z.enum(["person", "chat", "schedule"]),
  name: z.string(),
  address: z.string(),
  budget: budgetView,
});
type BudgetView = z.infer<typeof standing>;

export function usageRoutes({ context: { repos, config, clock } }: ApiDeps): Route[] {
  const { store, chats } = repos;
  const views = viewsOf(repos);

  function ofPerson({ key, ...used }: Spent & { key: number }): BudgetView {
    return { kind: "person", ...views.person(key), ...used, budget: tightest(config.current.budgets.person) };
  }

  /** A direct chat is listed only where chats have a budget, since it would repeat its person. */
  function ofChat({ key, ...used }: Spent & { key: number }): BudgetView[] {
    const { budgets } = config.current;
    const chat = chats.get(key);
    const named = { name: chat.title, address: chat.address, ...used };
    if (chat.unattended) {
      const budget = tightest(budgets.schedule, chat.unattended.budget, unattendedBudget(budgets, chat));
      return [{ kind: "schedule", ...named, budget }];
    }
    return isGroup(chat) || budgets.chat ? [{ kind: "chat", ...named, budget: tightest(budgets.chat) }] : [];
  }

  return [
    route({
      name: "getUsage",
      summary:
        "What was used, by day and by model, and how today stands against the budgets. A member gets their own",
      method: "GET",
      path: "/api/v1/usage",
      access: "person",
      input: z.strictObject({ days: z.coerce.number().int().min(1).max(366).default(30) }),
      output: z.object({
        days: z
          .array(spent.extend({ day: z.iso.date() }))
          .describe("Every one, ending with today in the configured zone"),
        budget: budgetView.describe("That of `days`: the total one, or a member's own"),
        models: z.array(spent.extend({ model: z.string() })),
        today: z
          .array(standing)
          .describe(`The ${MAX_LISTED} people, and as many chats and schedules, that have used most`),
      }),
      handle({ days: count }, { caller }) {
        const { timezone, budgets } = config.current;
        const today = localDay(clock.now(), timezone);
        const days = Array.from({ length: count }, (_, index) => dayBefore(today, count - 1 - index));
        const personId = caller.isOwner ? undefined : caller.token?.personId;
        const span = { firstDay: dayBefore(today, count - 1), personId };
        const byDay = new Map(spentBy("day", span, store).map(({ key, ...used }) => [key, used]));
        const mostToday = (column: "person_id" | "chat_id") =>
          spentBy(column, { firstDay: today }, store).slice(0, MAX_LISTED);

        return {
          days: days.map((day) => ({ day, tokens: 0, usd: 0, ...byDay.get(day) })),
          budget: tightest(caller.isOwner ? budgets.total : budgets.person),
          models: spentBy("model", span, store).map(({ key, ...used }) => ({ model: key, ...used })),
          today: caller.isOwner
            ? [...mostToday("person_id").map(ofPerson), ...mostToday("chat_id").flatMap(ofChat)]
            : [],
        };
      },
    }),
  ];
}

function dayBefore(day: string, days: number): string {
  return new Date(Date.parse(day) - days * DAY_MS).toISOString().slice(0, 10);
}

function tightest(...budgets: (Budget | undefined)[]): z.infer<typeof budgetView> {
  function least(key: keyof Budget): number | null {
    const limits = budgets.flatMap((budget) => budget?.[key] ?? []);
    return limits.length > 0 ? Math.min(...limits) : null;
  }
  return { tokens_per_day: least("tokensPerDay"), usd_per_day: least("usdPerDay") };
}
