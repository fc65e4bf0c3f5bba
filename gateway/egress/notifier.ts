import { literal } from "../../formatters/literal.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import type { ThreadRef } from "../../runtime/core/chats/sessions.ts";
import {
  joined,
  type LocalizedText,
  listed,
  mapText,
  sentences,
} from "../../runtime/core/language/phrase.ts";
import { hasClearName, type Named, plainName } from "../../runtime/core/naming.ts";
import { isNamed } from "../../runtime/core/people/people.ts";
import { type ApprovalNotifier, whyNotRun } from "../../runtime/core/permissions/approvals.ts";
import type { Allowance } from "../../runtime/core/permissions/request.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Wait } from "../../runtime/core/turns/waits.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { LOCAL_OWNER, OWNER_NAME, parseAddress } from "../address.ts";
import { channelOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import { accountLabel, chatLabel, nameLabel, personLabel, ROLE_LABELS } from "../labels.ts";
import {
  argumentsOf,
  type CardFacts,
  closedCard,
  durationsFor,
  fitsOnCard,
  mainNeeds,
  openCard,
  reachOf,
  summaryOf,
} from "./approval-card.ts";
import { say } from "./phrases.ts";

/** Takes approvals to the task's own thread and to the direct chats of those who may decide, through the outbox. */
export class ChatNotifier implements ApprovalNotifier {
  constructor(
    private readonly context: GatewayContext,
    private readonly runtime: Pick<Runtime, "tools" | "gate" | "redact">,
  ) {}

  notice(approval: Wait, deciders: readonly string[]): LocalizedText {
    if (this.isDrawnInThread(approval, deciders)) return "";
    return say`Waiting for ${this.names(deciders, approval)} to allow ${this.wordsForChat(approval)}.`;
  }

  asked(approval: Wait, deciders: readonly string[]): void {
    if (this.isDrawnInThread(approval, deciders)) {
      const task = this.taskOf(approval);
      this.draw(approval, task, deciders, task);
    }
    this.showCard(approval, this.oneEach(approval, deciders));
  }

  /** Sends the card to the direct chats of those who have none there yet, such as someone who became an owner meanwhile. */
  showCard(approval: Wait, accounts: readonly string[]): void {
    const { outbox, waits } = this.context.repos;
    const holders = waits.cardsOf(approval.id).map((card) => outbox.get(card).chatId);
    for (const [account, to] of this.chatsOf(accounts))
      if (!holders.includes(to.chatId)) this.draw(approval, to, [account]);
  }

  /** What a request is for, as Markdown. It may name what is private. */
  wordsForDecider(approval: Wait): LocalizedText {
    return this.factsOf(approval).wordsFor(mainNeeds(approval.request));
  }

  reminded(approval: Wait, deciders: readonly string[]): void {
    const accounts = this.oneEach(approval, deciders, true);
    this.showCard(approval, accounts);
    const { id } = approval;
    const text = sentences(
      say`${this.factsOf(approval).askedBy} is still waiting for you to allow ${this.wordsForDecider(approval)}.`,
      say`It expires in twelve hours unless you send \`!approve ${id}\` or \`!deny ${id}\`.`,
    );
    const { outbox } = this.context.repos;
    for (const [, to] of this.chatsOf(accounts))
      outbox.markConfidential(outbox.add(to, { kind: "report", text }));
  }

  settled(approval: Wait): void {
    const { repos } = this.context;
    const { outbox, waits, messages, turns } = repos;
    const { decidedBy, state, continuationId } = approval;
    const decider = decidedBy === null ? undefined : this.deciderAt(decidedBy);
    const name = decider?.name;
    const reason =
      state === "declined" && continuationId ? messages.ofTurn(continuationId)[0]?.text : undefined;
    const task = this.taskOf(approval);
    const cards = waits.cardsOf(approval.id).map((card) => outbox.get(card));

    for (const card of cards) {
      const label = card.chatId === task.chatId && name ? nameLabel(name) : personLabel(decider, repos.store);
      const ending = { decider: label, reason, notRun: whyNotRun(approval, repos) };
      const text = closedCard(this.factsOf(approval), ending);
      outbox.markConfidential(outbox.add(card, { kind: "report", text, replaces: card.id }));
    }
    if (reason && !cards.some(({ chatId }) => chatId === task.chatId)) {
      const text = say`${nameLabel(name)} declined ${this.wordsForChat(approval)}: ${literal(reason)}`;
      turns.notify(task, { kind: "notice", text });
    }
  }

  offerRule(approval: Wait, allowances: readonly Allowance[]): void {
    const { outbox, waits, chats, store } = this.context.repos;
    const { id, decidedBy } = approval;
    const facts = this.factsOf(approval);
    const { chat } = facts;
    const cards = waits.cardsOf(id).map((card) => outbox.get(card));
    const to =
      cards.find(({ chatId }) => chatId === chat.id) ??
      cards.find(({ chatId }) => chats.get(chatId).account === decidedBy);
    if (!to) return;
    const where = to.chatId === chat.id ? say`this chat` : chatLabel(chat, store);
    const text = sentences(
      say`That has now been approved three times. Shall I stop asking members in ${where} before ${reachOf(allowances, facts)}?`,
      say`\`!approve ${id} always\` adds that rule.`,
    );
    const choices = [{ label: say`Stop asking`, command: `/approve ${id} always` }];
    outbox.markConfidential(outbox.add(to, { kind: "report", text, choices }));
  }

  /** Where someone who reads the thread can decide, and the card shows them all nothing new. */
  private isDrawnInThread(approval: Wait, deciders: readonly string[]): boolean {
    const task = this.taskOf(approval);
    const chat = this.context.repos.chats.get(task.chatId);
    if (task.deliver.to !== "chat") return false;
    return isGroup(chat) ? approval.request.isPublic === true : deciders.includes(chat.account ?? "");
  }

  private draw(approval: Wait, to: ThreadRef, deciders: readonly string[], inThreadOf?: Turn): void {
    const { outbox, waits, people } = this.context.repos;
    const { id, request } = approval;
    if (!fitsOnCard(request)) {
      const content = Buffer.from(this.runtime.redact(argumentsOf(request)));
      const file = { name: `approval-${id}.txt`, mediaType: "text/plain", content };
      outbox.markConfidential(outbox.addFile(to, file, "report"));
    }
    const facts = this.factsOf(approval);
    const card = openCard(
      inThreadOf ? { ...facts, deciders: this.names(deciders, approval) } : facts,
      durationsFor(
        request,
        deciders.some((account) => people.roleOf(account) === "owner"),
      ),
    );
    waits.addCard(
      id,
      outbox.markConfidential(outbox.add(to, { kind: "notice", replyTo: inThreadOf?.replyTo, ...card })),
    );
  }

  /**
   * One account of each person: on the task's own platform if they have written there, else where they have. An asker
   * who has the card in their thread is left out, unless it is `forReminder`.
   */
  private oneEach(approval: Wait, deciders: readonly string[], forReminder = false): string[] {
    const { people, chats } = this.context.repos;
    const task = this.taskOf(approval);
    const here = chats.get(task.chatId);
    const rank = (account: string): number =>
      (chats.directWith(account) ? 2 : 0) + Number(parseAddress(account).channel === channelOf(here));
    const ranked = deciders.filter((account) => account !== LOCAL_OWNER).sort((a, b) => rank(a) - rank(b));
    const byPerson = new Map(ranked.map((account) => [people.find(account)?.personId ?? account, account]));
    if (!forReminder && this.isDrawnInThread(approval, deciders)) byPerson.delete(task.askerId);
    return [...byPerson.values()];
  }

  /** The turn whose chat hears of it. A helper has no chat of its own. */
  private taskOf({ turnId }: Wait): Turn {
    const { turns } = this.context.repos;
    const turn = turns.get(turnId);
    return turn.helperOf === null ? turn : turns.get(turn.originId);
  }

  /** What is asked, as far as the task's chat may know. */
  private wordsForChat(approval: Wait): LocalizedText {
    const { tools, gate } = this.runtime;
    const { request } = approval;
    const mayName = gate.mayName(request.needs, this.context.repos.chats.get(this.taskOf(approval).chatId));
    return mapText(summaryOf(mainNeeds(request), tools, mayName), literal);
  }

  private factsOf(approval: Wait): CardFacts {
    const { turns, chats, tokens, people, store } = this.context.repos;
    const turn = turns.get(approval.turnId);
    const chat = chats.get(turn.chatId);
    const account = people.mainAccountOf(turn.askerId);
    const colleagues = (approval.request.colleagues ?? []).flatMap(
      (personId) => people.mainAccountOf(personId) ?? [],
    );
    const steering = listed(
      colleagues.map((one) => personLabel(one, store)),
      "and",
    );
    return {
      approval,
      asker: listed(
        [account, ...colleagues].map((one) =>
          !one || hasClearName(one, store) ? nameLabel(one?.name) : accountLabel(one),
        ),
        "and",
      ),
      askedBy: joined([
        say`${personLabel(account, store)}, ${ROLE_LABELS[turn.askerRole]},`,
        colleagues.length > 0 && say` steered by ${steering},`,
      ]),
      chat,
      place: isGroup(chat) || chat.unattended ? chatLabel(chat, store) : say`their direct chat`,
      chatNamed(address) {
        const named = chats.directWith(address) ?? chats.find(address);
        return named && plainName(named, store);
      },
      token: tokens.ofTurn(turn.id),
      wordsFor: (requests) => mapText(summaryOf(requests, this.runtime.tools, true), literal),
    };
  }

  /** An owner can decide without ever having written. */
  private deciderAt(address: string): Named {
    const { people } = this.context.repos;
    const account = people.find(address);
    const name = address === LOCAL_OWNER ? OWNER_NAME : "";
    return (account && people.mainAccountOf(account.personId)) ?? { address, name, personId: null };
  }

  private chatsOf(accounts: readonly string[]): [string, ThreadRef][] {
    return accounts.flatMap((account): [string, ThreadRef][] => {
      const chat = this.context.owners.directChat(account);
      return chat ? [[account, { chatId: chat.id, thread: "" }]] : [];
    });
  }

  private names(deciders: readonly string[], approval: Wait): LocalizedText {
    const chat = this.context.repos.chats.get(this.taskOf(approval).chatId);
    if (chat.account !== null && deciders.includes(chat.account)) return say`you`;
    const inChats = deciders.filter((account) => account !== LOCAL_OWNER);
    if (inChats.length === 0) return say`whoever runs this Foyer (\`foyer approvals\`)`;

    const known = inChats
      .map((account) => this.context.repos.people.find(account))
      .filter((person) => person !== undefined);
    const names = known.filter(isNamed).map(({ name }) => nameLabel(name));
    return names.length > 0 ? listed([...new Set(names)].slice(0, 5), "or") : ROLE_LABELS.owner;
  }
}
