import type { ThreadRef } from "../../runtime/core/chats/sessions.ts";
import type { LocalizedText } from "../../runtime/core/language/phrase.ts";
import type { BudgetNotifier, BudgetStatus } from "../../runtime/core/permissions/budgets.ts";
import type { Whose } from "../../runtime/core/settings.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { GatewayContext } from "../context.ts";
import { chatName, personLabel } from "../labels.ts";
import { say } from "./phrases.ts";

/** Tells the owners, and whoever it concerns, of a budget that is low or spent. */
export class BudgetNotices implements BudgetNotifier {
  constructor(private readonly context: GatewayContext) {}

  budgetSpent(turn: Turn, whose: Whose): void {
    // Its author is told, as of any run that fails.
    if (whose === "schedule") return;
    const { repos, owners } = this.context;
    const text = say`Today's budget for ${this.holderOf(whose, turn)} is spent. You can raise it under Usage in the companion (\`!open\`).`;
    // An owner who asked has read it already, unless the answer went to their token's holder.
    const toldIn = turn.deliver.to === "chat" ? turn.chatId : undefined;
    for (const threadRef of this.chatsOf(owners.accounts())) {
      if (threadRef.chatId !== toldIn) repos.outbox.add(threadRef, { kind: "report", text });
    }
  }

  budgetLow(turn: Turn, { whose, text: used }: BudgetStatus): void {
    if (whose === "schedule") return;
    const { repos, owners, config } = this.context;
    const { timezone } = config.current;
    const holder = this.holderOf(whose, turn);
    const report = say`Most of today's budget for ${holder} is used: ${used}. You can raise it under Usage in the companion (\`!open\`).`;
    const ownerAccounts = owners.accounts();
    for (const threadRef of this.chatsOf(ownerAccounts))
      repos.outbox.add(threadRef, { kind: "report", text: report });

    const accounts = repos.people.accountsOf(turn.askerId).map(({ address }) => address);
    if (whose === "chat" || whose === "total" || accounts.some((one) => ownerAccounts.includes(one))) return;
    const text =
      whose === "person"
        ? say`You have used most of today's budget: ${used}. When it is spent, I stop answering you until midnight (${timezone}), unless an owner raises it.`
        : say`Your schedules have used most of their budget for today: ${used}. When it is spent, those that need a model stop until midnight (${timezone}), unless an owner raises it.`;
    // A guest has no direct chat with Foyer, and a trigger has nobody to tell but the owners.
    const direct = this.chatsOf(accounts.filter((account) => repos.people.roleOf(account)))[0];
    const here = turn.deliver.to === "handler" ? undefined : turn;
    const to = direct ?? here;
    if (to)
      repos.outbox.add(to, {
        kind: "notice",
        text,
        fallback: direct && turn.deliver.to === "chat" ? here : undefined,
      });
  }

  private holderOf(whose: Exclude<Whose, "schedule">, turn: Turn): LocalizedText {
    return {
      person: this.askerOf(turn),
      unattended: say`the scheduled and triggered work of ${this.askerOf(turn)}`,
      chat: chatName(this.context.repos.chats.get(turn.chatId)),
      total: say`the whole team`,
    }[whose];
  }

  private askerOf({ askerId }: Turn): string {
    const { people, store } = this.context.repos;
    return personLabel(people.mainAccountOf(askerId), store);
  }

  private chatsOf(accounts: readonly string[]): ThreadRef[] {
    const chats = accounts.flatMap((account) => this.context.owners.directChat(account) ?? []);
    return chats.map(({ id }) => ({ chatId: id, thread: "" }));
  }
}
