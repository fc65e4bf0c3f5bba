import { literal } from "../../formatters/literal.ts";
import type { ThreadRef } from "../../runtime/core/chats/sessions.ts";
import { type LocalizedText, listed, sentences } from "../../runtime/core/language/phrase.ts";
import { type ApprovalNotifier, whyNotRun } from "../../runtime/core/permissions/approvals.ts";
import type { BudgetNotifier, BudgetStatus } from "../../runtime/core/permissions/budgets.ts";
import type { Whose } from "../../runtime/core/settings.ts";
import { shorten } from "../../runtime/core/text.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Wait } from "../../runtime/core/turns/waits.ts";
import { LOCAL_OWNER } from "../address.ts";
import type { GatewayContext } from "../context.ts";
import { chatLabel, personLabel, ROLE_LABELS } from "../labels.ts";
import {
  argumentsOf,
  type CardFacts,
  closedCard,
  durationsFor,
  fitsOnCard,
  needsLabel,
  openCard,
} from "./approval-card.ts";
import { say } from "./phrases.ts";

/** Takes approvals to the direct chats of those who may decide them, through the outbox. */
export class ChatNotifier implements ApprovalNotifier, BudgetNotifier {
  constructor(
    private readonly context: GatewayContext,
    private readonly redact: (text: string) => string,
  ) {}

  asked(approval: Wait, deciders: readonly string[]): LocalizedText {
    const { id, request } = approval;
    const facts = this.factsOf(approval);
    this.showCard(approval, deciders);

    const [needs, names] = [needsLabel(request.needs), this.names(deciders, facts)];
    return sentences(
      say`That needs permission for ${needs}, so I am waiting for ${names} to decide \`${id}\`.`,
      say`Whoever decides sees the exact arguments. I will go on by myself afterwards; \`!stop\` cancels it.`,
    );
  }

  /** Sends the card to those of them who have none yet, such as someone who became an owner meanwhile. */
  showCard(approval: Wait, accounts: readonly string[]): void {
    const { outbox, waits, people, chats } = this.context.repos;
    const { id, request } = approval;
    const holders = waits.cardsOf(id).map((card) => chats.get(outbox.get(card).chatId).account);

    for (const [account, threadRef] of this.chatsOf(
      accounts.filter((account) => !holders.includes(account)),
    )) {
      if (!fitsOnCard(request)) {
        const content = Buffer.from(this.redact(argumentsOf(request)));
        const file = { name: `approval-${id}.txt`, mediaType: "text/plain", content };
        outbox.markConfidential(outbox.addFile(threadRef, file, "report"));
      }
      const card = openCard(
        this.factsOf(approval),
        durationsFor(request, people.roleOf(account) === "owner"),
      );
      waits.addCard(id, outbox.markConfidential(outbox.add(threadRef, { kind: "notice", ...card })));
    }
  }

  reminded(approval: Wait, deciders: readonly string[]): void {
    this.showCard(approval, deciders);
    const { id, request } = approval;
    const text = sentences(
      say`${this.factsOf(approval).asker} is still waiting for ${needsLabel(request.needs)}.`,
      say`It expires in twelve hours unless you send \`!approve ${id}\` or \`!deny ${id}\`.`,
    );
    const { outbox } = this.context.repos;
    for (const [, threadRef] of this.chatsOf(deciders))
      outbox.markConfidential(outbox.add(threadRef, { kind: "report", text }));
  }

  settled(approval: Wait): void {
    const { outbox, waits, people } = this.context.repos;
    const { decidedBy } = approval;
    const text = closedCard(
      this.factsOf(approval),
      decidedBy ? personLabel(decidedBy, people.find(decidedBy)?.name) : undefined,
      whyNotRun(approval, this.context.repos),
    );
    for (const card of waits.cardsOf(approval.id))
      outbox.markConfidential(outbox.add(outbox.get(card), { kind: "report", text, replaces: card }));
  }

  budgetSpent(turn: Turn, whose: Whose): void {
    // Its author is told, as of any run that fails.
    if (whose === "schedule") return;
    const { repos, owners } = this.context;
    const text = say`Today's budget for ${this.holderOf(whose, turn)} is spent. It is \`budgets.${whose}\` in foyer.yaml.`;
    // An owner who asked has read it already, unless the answer went to their token's holder.
    const toldIn = turn.deliver.to === "chat" ? turn.chatId : undefined;
    for (const [, threadRef] of this.chatsOf(owners.accounts())) {
      if (threadRef.chatId !== toldIn) repos.outbox.add(threadRef, { kind: "report", text });
    }
  }

  budgetLow(turn: Turn, { whose, text: used }: BudgetStatus): void {
    if (whose === "schedule") return;
    const { repos, owners, config } = this.context;
    const { timezone } = config.current;
    const holder = this.holderOf(whose, turn);
    const report = say`Most of today's budget for ${holder} is used: ${used}. It is \`budgets.${whose}\` in foyer.yaml.`;
    const ownerAccounts = owners.accounts();
    for (const [, threadRef] of this.chatsOf(ownerAccounts))
      repos.outbox.add(threadRef, { kind: "report", text: report });

    const accounts = repos.people.accountsOf(turn.askerId).map(({ address }) => address);
    if (whose === "chat" || whose === "total" || accounts.some((one) => ownerAccounts.includes(one))) return;
    const text =
      whose === "person"
        ? say`You have used most of today's budget: ${used}. When it is spent, I stop answering you until midnight (${timezone}), unless an owner raises it.`
        : say`Your schedules have used most of their budget for today: ${used}. When it is spent, those that need a model stop until midnight (${timezone}), unless an owner raises it.`;
    // A guest has no direct chat with Foyer, and a trigger has nobody to tell but the owners.
    const direct = this.chatsOf(accounts.filter((account) => repos.people.roleOf(account)))[0]?.[1];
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
      chat: chatLabel(this.context.repos.chats.get(turn.chatId)),
      total: say`the whole team`,
    }[whose];
  }

  private factsOf(approval: Wait): CardFacts {
    const { turns, chats, tokens } = this.context.repos;
    const turn = turns.get(approval.turnId);
    return {
      approval,
      asker: say`${this.askerOf(turn)}, ${ROLE_LABELS[turn.askerRole]},`,
      chat: chats.get(turn.chatId),
      token: tokens.ofTurn(turn.id),
    };
  }

  private askerOf({ askerId }: Turn): string {
    const [account] = this.context.repos.people.accountsOf(askerId);
    return personLabel(account?.address ?? "", account?.name);
  }

  private chatsOf(accounts: readonly string[]): [string, ThreadRef][] {
    return accounts.flatMap((account): [string, ThreadRef][] => {
      const chat = this.context.owners.directChat(account);
      return chat ? [[account, { chatId: chat.id, thread: "" }]] : [];
    });
  }

  private names(deciders: readonly string[], { chat }: CardFacts): LocalizedText {
    if (chat.account !== null && deciders.includes(chat.account)) return say`you`;
    const inChats = deciders.filter((account) => account !== LOCAL_OWNER);
    if (inChats.length === 0) return say`whoever runs this Foyer (\`foyer approvals\`)`;

    const known = inChats
      .map((account) => this.context.repos.people.find(account))
      .filter((person) => person !== undefined);
    // Someone who has never written is known only by their id.
    const names = known
      .filter(({ address, name }) => !address.endsWith(`:${name}`))
      .map(({ name }) => literal(shorten(name, 50)));
    return names.length > 0 ? listed([...new Set(names)].slice(0, 5), "or") : ROLE_LABELS.owner;
  }
}
