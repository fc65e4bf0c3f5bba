import type { Browsers } from "../../runtime/capabilities/browser/browsers.ts";
import type { Integrations } from "../../runtime/capabilities/integrations/integrations.ts";
import type { VideoJobs } from "../../runtime/capabilities/media/video-jobs.ts";
import { haltAllOf } from "../../runtime/capabilities/schedules/controls.ts";
import type { Scheduling } from "../../runtime/capabilities/schedules/index.ts";
import type { Chat } from "../../runtime/core/chats/chats.ts";
import { say, type Words } from "../../runtime/core/language/phrase.ts";
import type { Token } from "../../runtime/core/people/tokens.ts";
import type { ApprovalDesk } from "../../runtime/core/permissions/desk.ts";
import type { Roster } from "../../runtime/core/settings.ts";
import { isUnread, type Turn } from "../../runtime/core/turns/turns.ts";
import { parseAddress } from "../address.ts";
import type { Basics } from "../basics.ts";

/** What ends when someone is shown out or outsiders come in, by whichever road. Call its methods inside a write. */
export class Revocations {
  constructor(
    private readonly basics: Basics,
    private readonly scheduling: Scheduling,
    private readonly desk: ApprovalDesk,
    private readonly integrations: Integrations,
    private readonly browsers: Browsers,
    private readonly videos: VideoJobs,
  ) {}

  ofPerson(personId: number): void {
    const { grants, devices, approvals, turns } = this.basics.records;
    grants.revokeOfPerson(personId);
    devices.revokeOfPerson(personId);
    haltAllOf(personId, this.scheduling.parts);
    this.integrations.forgetPerson(personId);
    this.signOut(() => this.browsers.forgetPerson(personId));
    this.ofTokens((token) => token.personId === personId);
    this.desk.cancel(approvals.pendingOf(personId));
    turns.cancel((turn) => turn.askerId === personId);
    this.videos.cancel((turn) => turn.askerId === personId);
  }

  ofGroup({ id }: Chat): void {
    const { grants, approvals, turns } = this.basics.records;
    grants.revokeInChat(id);
    this.signOut(() => this.browsers.forgetGroup(id));
    this.ofTokens((token) => token.chatId === id);
    this.desk.cancel(approvals.pendingIn(id));
    turns.cancel((turn) => turn.chatId === id);
    this.videos.cancel((turn) => turn.chatId === id);
  }

  ofTokens(matches: (token: Token) => boolean): void {
    const { tokens, approvals, turns } = this.basics.records;
    for (const { id, chatId } of tokens.all().filter(matches)) {
      const isIts = (turn: Turn): boolean => turn.tokenId === id;
      tokens.revoke(id);
      this.desk.cancel(approvals.pendingIn(chatId), isIts);
      turns.cancel(isIts);
    }
  }

  /** What was allowed, asked or recalled for a room of colleagues was not meant for outsiders. */
  setExternal({ id }: Chat, external: boolean): void {
    if (!this.basics.records.chats.setExternal(id, external) || !external) return;
    this.signOut(() => this.browsers.forgetGroup(id));
    this.startAfresh(
      id,
      say`This group is now external, so what was under way here is cancelled. Please ask again.`,
    );
  }

  /** Nothing of the old workspace comes along in a conversation, nor does a yes to its files, nor a token. */
  setWorkspace({ id, workspace }: Chat, to: string): void {
    if (workspace === to) return;
    this.basics.records.chats.setWorkspace(id, to);
    this.ofTokens((token) => token.chatId === id);
    this.startAfresh(
      id,
      say`This chat has moved to another workspace, so what was under way here is cancelled. Please ask again.`,
    );
  }

  private signOut(forget: () => Promise<void>): void {
    const { records, owners } = this.basics;
    records.store.afterCommit(() => {
      forget().catch((error: unknown) => owners.reportFault(error, "removing a browser's profile"));
    });
  }

  /** Messages that have not been looked at yet are answered in the new conversations. */
  private startAfresh(chatId: number, notice: Words): void {
    const { grants, approvals, turns, conversations, outbox } = this.basics.records;
    grants.revokeInChat(chatId);
    const isUnderWay = (turn: Turn): boolean => turn.chatId === chatId && !isUnread(turn);
    const cancelled =
      this.desk.cancel(approvals.pendingIn(chatId)) +
      turns.cancel(isUnderWay) +
      this.videos.cancel(isUnderWay);
    conversations.beginAllIn(chatId);
    turns.moveToCurrentConversations(chatId);
    if (cancelled > 0) outbox.add({ chatId, thread: "" }, { kind: "notice", text: notice });
  }

  /** Does for an edit of `foyer.yaml` what the same decision does anywhere else. */
  followRoster(previous: Roster): void {
    const { records, config } = this.basics;
    const { roster, channels } = config.current;
    // Taking a whole channel out for a while shows nobody out.
    const isLive = (address: string): boolean =>
      channels.some(({ id }) => id === parseAddress(address).channel);

    const wereLetIn = new Set([
      ...previous.accounts.keys(),
      ...records.chats.directAccounts().filter(previous.isOpenTo),
    ]);
    for (const account of [...wereLetIn].filter(isLive)) {
      const person = records.people.find(account);
      if (person && !records.people.roleOf(account)) this.ofPerson(person.personId);
    }
    for (const address of new Set([...previous.groups.keys(), ...roster.groups.keys()].filter(isLive))) {
      const chat = records.chats.find(address);
      if (!chat || chat.account !== null) continue;
      if (chat.mode === null) this.ofGroup(chat);

      const external = roster.groups.get(address)?.external;
      if (external || (external === false && previous.groups.get(address)?.external))
        this.setExternal(chat, external);
    }
  }
}
