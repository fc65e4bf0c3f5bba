import { EventEmitter } from "node:events";
import type { ChatInfo } from "../../channels/port.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { DAY_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { LocalizedText } from "../../runtime/core/language/phrase.ts";
import type { EntryRequest } from "../../runtime/core/people/entry-requests.ts";
import type { GroupMode, Role, Roster } from "../../runtime/core/people/roster.ts";
import type { Rule } from "../../runtime/core/permissions/rules.ts";
import { LOCAL_OWNER, parseAddress } from "../address.ts";
import { modeProblem } from "../config/channels.ts";
import { setApprover, unlistAccount, unlistGroup, unlistRules } from "../config/roster-edits.ts";
import { channelOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import { requesterLabel } from "../labels.ts";
import {
  groupWelcome,
  IMPORTED_DAYS,
  outsiderNotices,
  ownerlessNotice,
  requestCard,
  WELCOMES,
  waitingNotice,
} from "./admission-notices.ts";
import { say } from "./phrases.ts";
import type { Revocations } from "./revocations.ts";

/** Past this many, further requests are listed, but no card is sent to the owners. */
const MAX_CARDS = 20;

/** The entry among a group's outsiders that represents the readers of a public group. */
const THE_PUBLIC = "*";

/** Each fires after the commit. */
interface AdmissionEvents {
  /** A stranger or a new group has written. */
  refused: [chat: Chat];
  /** A group now lets its people in. */
  admitting: [group: Chat];
  importing: [];
  /** An owner has said what a group is, perhaps as before. */
  approved: [];
}

/** Lets people and groups in, and out again. Whoever is let in is told so. Call its methods inside a write. */
export class Admission extends EventEmitter<AdmissionEvents> {
  constructor(
    private readonly context: GatewayContext,
    private readonly revocations: Revocations,
    readonly hasHistory: (chat: Chat) => boolean,
  ) {
    super();
  }

  /** Asks the owners to let a stranger or a group in, unless they have been asked already. */
  request(chat: Chat): EntryRequest {
    const { entryRequests, store } = this.context.repos;
    const known = entryRequests.forChat(chat.id);
    if (known) return known;

    const request = entryRequests.open(chat.id);
    if (entryRequests.waiting().length <= MAX_CARDS)
      this.context.owners.tell(
        ...requestCard(
          chat,
          requesterLabel(chat, store),
          request.code,
          !this.modeProblem(chat, "listen"),
          this.hasHistory(chat),
        ),
      );
    return request;
  }

  /** What to tell a chat that is not let in: at most once a minute, and nothing once it has been declined. */
  refuseEntry(chat: Chat): LocalizedText | undefined {
    const { entryRequests, claim } = this.context.repos;
    const { code, declined, toldAt } = this.request(chat);
    if (declined || this.context.clock.now() - (toldAt ?? 0) < MINUTE_MS) return undefined;

    entryRequests.markTold(code);
    this.context.repos.store.afterCommit(() => this.emit("refused", chat));
    return claim.code() ? ownerlessNotice(code) : waitingNotice(chat, code);
  }

  /** The chat that is waiting under a code. */
  requester(code: string): Chat {
    const request = this.context.repos.entryRequests.byCode(code);
    if (!request)
      throw new Refusal(say`No request has that code. It may have expired, or been decided already.`);
    return this.context.repos.chats.get(request.chatId);
  }

  decline(chat: Chat): void {
    const { entryRequests } = this.context.repos;
    const request = entryRequests.forChat(chat.id) ?? entryRequests.open(chat.id);
    if (request.declined) return;
    entryRequests.decline(request.code);
    if (chat.personId !== null) this.context.repos.people.turnAway(chat.personId);
    if (request.toldAt !== null)
      this.tell(chat, say`An owner has declined the request, so I will not answer here.`);
  }

  /** Never lowers a role. False when the person had it already. */
  admit(account: string, role: Role, name?: string): boolean {
    const { people } = this.context.repos;
    if (this.context.config.current.roster.isRemoved(account))
      throw new Refusal(`The channel of ${account} was removed. Add it again first.`);
    const before = people.roleOf(account);
    if (before === role || before === "owner") return false;

    const person = people.find(account) ?? people.upsert(account, name ?? parseAddress(account).id);
    people.setRole(person.personId, role);
    this.welcome(account, role);
    return true;
  }

  /** For someone who is in the group. True if that has made them a member. */
  admitThrough(group: Chat, account: string, name: string): boolean {
    const { chats, people } = this.context.repos;
    if (!isGroup(group) || group.mode === null || group.external) return false;
    const isOutsider = (): boolean =>
      [THE_PUBLIC, parseAddress(account).id].some((id) => chats.hasOutsider(group.id, id));
    if (!chats.admits(group.id) || isOutsider()) return false;
    // An anonymous sender on Telegram is a whole chat, and has no id that a user could have.
    const platform = this.context.config.current.channels.find(({ id }) => id === channelOf(group))?.platform;
    const isUser = platform?.id.safeParse(parseAddress(account).id).success === true;
    return isUser && !people.wasTurnedAway(account) && this.admit(account, "member", name);
  }

  /** Whether outsiders can read a group, so that being in it must make nobody a member. */
  isOpen(group: Chat): boolean {
    return group.external || this.context.repos.chats.hasOutsider(group.id, THE_PUBLIC);
  }

  /** Refuses the words `people` and `history` where they cannot work. */
  checkOnboarding(group: Chat, said: readonly string[]): void {
    if (said.includes("people") && this.isOpen(group))
      throw new Refusal(say`Outsiders can read that group, so let its people in one by one.`);
    if (!said.includes("history")) return;
    if (!this.hasHistory(group)) throw new Refusal(say`${group.platform} gives me no history to import.`);
    if (group.mode !== "listen")
      throw new Refusal(say`Add \`listen\`: only a group that I listen to can be imported.`);
  }

  /** Whether the people of an approved group are members, and so is whoever joins it later. */
  setAdmits(group: Chat, admits: boolean): void {
    const { chats, store } = this.context.repos;
    chats.setAdmits(group.id, admits);
    if (admits) store.afterCommit(() => this.emit("admitting", group));
  }

  importHistory(group: Chat, days = IMPORTED_DAYS): void {
    const { repos, clock } = this.context;
    repos.chats.setImport(group.id, clock.now() - days * DAY_MS);
    repos.store.afterCommit(() => this.emit("importing"));
  }

  remove(account: string): void {
    const { repos, config } = this.context;
    const { roster, rules, approvers } = config.current;
    const accounts = repos.people.linkedWith(account);
    if (account === LOCAL_OWNER)
      throw new Refusal("That is the holder of the home's token, who is always an owner.");
    if (accounts.includes(LOCAL_OWNER))
      throw new Refusal(
        `That account is linked to the home's token. Run \`foyer people unlink ${account}\` first.`,
      );
    // A removed channel's people would have their role again if it came back.
    if (!repos.people.roleOf(account) && !roster.isRemoved(account))
      throw new Refusal(`${account} is neither an owner nor a member.`);
    if (accounts.some((address) => roster.isOpenTo(address)) && repos.people.roleOf(account) !== "owner") {
      throw new Refusal(
        'That channel admits everyone. Replace `members: "*"` in foyer.yaml with a list first.',
      );
    }
    const isTheirs = ({ effect, who }: Rule): boolean =>
      effect === "allow" && who !== undefined && "account" in who && accounts.includes(who.account);
    const findNamed = (): string | undefined =>
      accounts.find((address) => config.current.roster.accounts.has(address));
    const isApprover = approvers.some((entry) =>
      entry.accounts.some((address) => accounts.includes(address)),
    );
    if (findNamed() || rules.some(isTheirs) || isApprover) {
      config.edit((document, saved) => {
        for (const address of accounts) unlistAccount(document, address);
        unlistRules(document, saved, isTheirs);
        setApprover(document, saved, accounts, []);
      });
      const stillNamed = findNamed();
      if (stillNamed) throw namedByVariable(stillNamed);
    }

    const person = repos.people.find(account);
    if (!person) return;
    repos.people.setRole(person.personId, null);
    this.revocations.ofPerson(person.personId);
  }

  /** False when nothing changes. `saidExternal` is undefined where the owner left that as it is. */
  approveGroup(chat: Chat, mode: GroupMode, saidExternal: boolean | undefined): boolean {
    const { chats } = this.context.repos;
    const external = saidExternal ?? chat.external;
    const problem = this.modeProblem(chat, mode);
    if (problem) throw new Refusal(problem);
    this.context.repos.store.afterCommit(() => this.emit("approved"));
    if (saidExternal !== undefined) chats.setUnconfirmed(chat.id, false);
    if (chat.mode === mode && chat.external === external) return false;
    this.unlist(chat);
    chats.setMode(chat.id, mode);
    this.revocations.setExternal(chat, external);
    this.welcomeGroup({ ...chat, external }, mode);
    return true;
  }

  /** Stored messages stay. No more are stored, and the group does not ask again for a week. */
  withdrawGroup(chat: Chat): void {
    this.unlist(chat);
    if (chat.mode) this.context.repos.chats.setWithdrawnMode(chat.id, chat.mode);
    this.context.repos.chats.setMode(chat.id, null);
    this.context.repos.chats.setAdmits(chat.id, false);
    this.revocations.ofGroup(chat);
    this.decline(chat);
  }

  /**
   * Makes a group external when its platform reports outsiders. A guest, or being public, does so only the first
   * time, so that an owner can overrule it. Another organisation always does.
   */
  followOutsiders(chat: Chat, report: Pick<ChatInfo, "external" | "guests" | "isPublic">): Chat {
    const reported = [...(report.guests ?? []), ...(report.isPublic ? [THE_PUBLIC] : [])];
    const added = this.context.repos.chats.addOutsiders(chat.id, reported);
    if (chat.external || (!report.external && added.length === 0)) return chat;

    const cause = report.external ? "organisation" : added.includes(THE_PUBLIC) ? "public" : "guest";
    const notices = chat.mode === null ? undefined : outsiderNotices(chat, cause);
    if (notices) {
      this.context.repos.chats.setUnconfirmed(chat.id, true);
      this.context.owners.tell(notices.toOwners);
    }
    // Turning external cancels what is queued for the group, so the notice is queued afterwards.
    this.revocations.setExternal(chat, true);
    if (notices) this.tell(chat, notices.toGroup);
    return this.context.repos.chats.get(chat.id);
  }

  /** After the configuration has changed: whoever was waiting and is now named in it is told. */
  followRoster(previous: Roster): void {
    this.revocations.followRoster(previous);
    const { entryRequests, chats, people } = this.context.repos;
    for (const { chatId } of entryRequests.waiting()) {
      const chat = chats.get(chatId);
      const role = chat.account === null ? undefined : people.roleOf(chat.account);
      if (chat.account && role) this.welcome(chat.account, role);
      if (chat.mode) this.welcomeGroup(chat, chat.mode);
    }
    this.refreshClaim();
  }

  /** There is a claim code for just as long as no chat has an owner. */
  refreshClaim(): void {
    const { claim } = this.context.repos;
    if (this.context.owners.accounts().length === 0) claim.offer();
    else claim.withdraw();
  }

  private modeProblem(chat: Chat, mode: GroupMode): LocalizedText | undefined {
    const channel = this.context.config.current.channels.find(({ id }) => id === channelOf(chat));
    return channel && modeProblem(channel.platform, mode);
  }

  private welcome(account: string, role: Role): void {
    const chat = this.context.owners.directChat(account);
    if (role === "owner") this.refreshClaim();
    if (!chat) return;
    this.context.repos.entryRequests.close(chat.id);
    this.tell(chat, WELCOMES[role]);
  }

  private welcomeGroup(chat: Chat, mode: GroupMode): void {
    this.context.repos.entryRequests.close(chat.id);
    this.tell(chat, groupWelcome(mode, chat.external));
  }

  /** The configuration overrides the store for a group that it names, so a later decision removes the group from it. */
  private unlist(chat: Chat): void {
    if (!chat.configured) return;
    this.context.config.edit((document) => {
      for (const address of [chat.address, chat.formerAddress]) unlistGroup(document, address ?? "");
    });
    if (this.context.repos.chats.get(chat.id).configured) throw namedByVariable(chat.address);
  }

  private tell(chat: Chat, text: LocalizedText): void {
    this.context.repos.outbox.add({ chatId: chat.id, thread: "" }, { kind: "report", text });
  }
}

export function namedByVariable(address: string): Refusal {
  return new Refusal(say`foyer.yaml names ${address} through a variable or an alias. Change it there.`);
}
