import { Refusal } from "../../../runtime/core/errors.ts";
import type { Account } from "../../../runtime/core/people/people.ts";
import { isUnread } from "../../../runtime/core/turns/turns.ts";
import type { Workspaces } from "../../../runtime/core/workspaces.ts";
import type { GatewayContext } from "../../context.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Revocations } from "../../ingress/revocations.ts";
import { say } from "./phrases.ts";

/** Makes two accounts one person, and parts them again. Call `link` and `unlink` inside a write. */
export class Linking {
  constructor(
    private readonly context: GatewayContext,
    private readonly workspaces: Workspaces,
    private readonly admission: Admission,
    private readonly revocations: Revocations,
  ) {}

  link(one: Account, other: Account): void {
    const { store, people, turns, chats, entryRequests } = this.context.repos;
    const ids = [one.personId, other.personId];
    const [into, from] = [Math.min(...ids), Math.max(...ids)];
    if (into === from) throw new Refusal(say`Those two accounts are linked already.`);
    // A turn's files would be moved from under it.
    if (turns.open().some((turn) => ids.includes(turn.askerId) && !isUnread(turn)))
      throw new Refusal(say`I am still working for one of those accounts. Try again when I have answered.`);

    people.merge(from, into);
    for (const chat of chats.ofPerson(into)) {
      if (people.roleOf(one.address)) entryRequests.close(chat.id);
    }
    this.admission.refreshClaim();
    store.afterCommit(() => this.moveFolders());
  }

  /** The memory, the files and a role that foyer.yaml does not give stay with the other accounts. */
  unlink({ address, personId }: Account): void {
    const { people, chats, turns, conversations } = this.context.repos;
    if (people.accountsOf(personId).length < 2)
      throw new Refusal(`${address} is linked to no other account.`);
    if (turns.open().some((turn) => turn.askerId === personId))
      throw new Refusal("Foyer is working for that person. Try again when it has answered.");

    // Which account was given a yes or is waiting for one is not recorded.
    this.revocations.ofPerson(personId);
    const newId = people.split(address);
    chats.setPerson(address, newId);
    for (const { id } of chats.ofPerson(newId)) conversations.beginAllIn(id);
    this.admission.refreshClaim();
  }

  /** Also at each start, since a crash can come between the link and the move. */
  moveFolders(): void {
    try {
      for (const { from, into } of this.context.repos.people.merges())
        this.workspaces.merge(`people/${from}`, `people/${into}`);
      this.workspaces.scaled.pruneAll();
    } catch (error) {
      this.context.owners.reportFault(error, "joining the folders of linked accounts");
    }
  }
}
