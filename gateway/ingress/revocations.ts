import type { Chat } from "../../runtime/core/chats/chats.ts";
import { say } from "../../runtime/core/language/phrase.ts";
import type { ApprovalDesk } from "../../runtime/core/permissions/desk.ts";
import type { Roster } from "../../runtime/core/settings.ts";
import { parseAddress } from "../address.ts";
import type { Basics } from "../basics.ts";

/** What ends when someone is shown out or outsiders come in, by whichever road. Call its methods inside a write. */
export class Revocations {
  constructor(
    private readonly basics: Basics,
    private readonly desk: ApprovalDesk,
  ) {}

  ofPerson(personId: number): void {
    const { grants, approvals, turns } = this.basics.records;
    grants.revokeOfPerson(personId);
    this.desk.cancel(approvals.pendingOf(personId));
    turns.cancel((turn) => turn.askerId === personId);
  }

  ofGroup({ id }: Chat): void {
    const { grants, approvals, turns } = this.basics.records;
    grants.revokeInChat(id);
    this.desk.cancel(approvals.pendingIn(id));
    turns.cancel((turn) => turn.chatId === id);
  }

  /** What was allowed or asked for a room of colleagues was not meant for outsiders. */
  setExternal({ id }: Chat, external: boolean): void {
    const { chats, grants, approvals, outbox } = this.basics.records;
    if (!chats.setExternal(id, external) || !external) return;

    grants.revokeInChat(id);
    if (this.desk.cancel(approvals.pendingIn(id)) === 0) return;
    const text = say`This group is now external, so what was waiting for approval here is cancelled. Please ask again.`;
    outbox.add({ chatId: id, thread: "" }, { kind: "notice", text });
  }

  /** Does for an edit of `foyer.yaml` what the same decision does anywhere else. */
  followRoster(previous: Roster): void {
    const { records, config } = this.basics;
    const { roster, channels } = config.current;
    // Taking a whole channel out for a while shows nobody out.
    const isLive = (address: string): boolean =>
      channels.some(({ id }) => id === parseAddress(address).channel);

    for (const account of [...previous.accounts.keys()].filter(isLive)) {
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
