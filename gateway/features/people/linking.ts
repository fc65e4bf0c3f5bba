import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { type LocalizedText, sentences } from "../../../runtime/core/language/phrase.ts";
import type { OutboxMessage } from "../../../runtime/core/outbox/outbox.ts";
import type { LinkRequest } from "../../../runtime/core/people/link-requests.ts";
import type { Account } from "../../../runtime/core/people/people.ts";
import { isUnread } from "../../../runtime/core/turns/turns.ts";
import type { Workspaces } from "../../../runtime/core/workspaces.ts";
import { LOCAL_OWNER } from "../../address.ts";
import type { GatewayContext } from "../../context.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import type { Revocations } from "../../ingress/revocations.ts";
import { accountLabel } from "../../labels.ts";
import { say } from "./phrases.ts";

/**
 * One account gets a code, the other presents it, and then each confirms the other by name. So nobody can be tricked
 * into a link by reading out or typing in a code.
 */
export function linkCommand({ repos }: GatewayContext, linking: Linking): Command {
  const { people, chats, linkRequests, outbox } = repos;

  function run(words: readonly string[], { chat, account, role }: Invocation): LocalizedText {
    if (isGroup(chat)) return say`Send that in a direct chat with me.`;
    if (words.length === 0) {
      if (role === "guest")
        return say`Send \`!link\` from an account that I know, and it gets a code for this one.`;
      const code = linkRequests.open(account);
      return say`Within ten minutes, send me \`!link ${code}\` from your other account, in a direct chat.`;
    }

    const answer = words[0]?.toLowerCase();
    const isAnswer = answer === "yes" || answer === "no";
    const request = linkRequests.find(words.slice(Number(isAnswer)).join(""));
    const isOpenToThem = isAnswer
      ? request?.second && partiesOf(request).includes(account)
      : !request?.second;
    if (!request || !isOpenToThem) return say`That code is wrong or has expired. \`!link\` gives a new one.`;
    if (!isAnswer) return present(request, account);
    return answer === "yes" ? agree(request, account) : decline(request, account);
  }

  function present(request: LinkRequest, second: string): LocalizedText {
    const { first, code } = request;
    if (second === first) return say`Send that from your other account.`;
    if (people.linkedWith(first).includes(second)) return say`Those two accounts are linked already.`;
    linkRequests.update({ ...request, second });

    const choices = [
      { label: say`Yes, that is me`, command: `!link yes ${code}` },
      { label: say`No`, command: `!link no ${code}` },
    ];
    tell(first, { text: question(second, code), choices });
    // The terminal shows only the answer to its own message.
    if (second === LOCAL_OWNER) return question(first, code);
    tell(second, { text: question(first, code), choices });
    return "";
  }

  function agree(request: LinkRequest, account: string): LocalizedText {
    const other = otherOf(request, account);
    if (request.agreed !== other) {
      linkRequests.update({ ...request, agreed: account });
      return say`Now say yes from ${labelOf(other)} too: \`!link yes ${request.code}\``;
    }
    linking.link(accountAt(account), accountAt(other));
    linkRequests.close(request.code);
    tell(other, { text: linked(account) });
    return linked(other);
  }

  function decline(request: LinkRequest, account: string): LocalizedText {
    linkRequests.close(request.code);
    tell(otherOf(request, account), { text: say`The accounts were not linked.` });
    return say`The accounts were not linked.`;
  }

  function question(other: string, code: string): LocalizedText {
    return sentences(
      say`Is ${labelOf(other)} your own account?`,
      say`Once linked, it has your memory, files, direct chats and rights.`,
      say`Send \`!link yes ${code}\` or \`!link no ${code}\`.`,
    );
  }

  function linked(other: string): LocalizedText {
    return say`Linked with ${labelOf(other)}. What I remember about you is now the same in both.`;
  }

  function tell(account: string, outgoing: Omit<OutboxMessage, "kind">): void {
    const chat = chats.directWith(account);
    if (chat) outbox.add({ chatId: chat.id, thread: "" }, { ...outgoing, kind: "notice" });
  }

  function accountAt(address: string): Account {
    const account = people.find(address);
    if (!account) throw new Refusal(say`That code is wrong or has expired. \`!link\` gives a new one.`);
    return account;
  }

  /** Both accounts usually have one name, and so would an impostor's. */
  function labelOf(address: string): string {
    return accountLabel({ address, name: people.find(address)?.name ?? "" });
  }

  return {
    name: "link",
    hint: "one's accounts on two platforms",
    summary: say`join your accounts on two platforms`,
    worksOutside: () => true,
    run,
  };
}

function partiesOf({ first, second }: LinkRequest): (string | null)[] {
  return [first, second];
}

function otherOf({ first, second }: LinkRequest, account: string): string {
  return account === first ? (second ?? first) : first;
}

/** Links two accounts as one person, and unlinks them. Call `link` and `unlink` inside a write. */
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
    // Refused while a turn runs, since its files would be moved.
    if (turns.open().some((turn) => ids.includes(turn.askerId) && !isUnread(turn)))
      throw new Refusal(say`I am still working for one of those accounts. Try again when I have answered.`);

    people.merge(from, into);
    for (const chat of chats.ofPerson(into)) {
      if (people.roleOf(one.address)) entryRequests.close(chat.id);
    }
    this.admission.refreshClaim();
    store.afterCommit(() => this.moveFolders());
  }

  /** Tells both accounts of a link that an owner has made for them, since each can now read what is the other's. */
  announce(one: Account, other: Account): void {
    const { chats, outbox } = this.context.repos;
    for (const [told, linked] of [
      [one, other],
      [other, one],
    ] as const) {
      const chat = told.address !== LOCAL_OWNER && chats.directWith(told.address);
      const text = say`An owner has linked this account with ${accountLabel(linked)}. The two now share their memory, files, direct chats and rights.`;
      if (chat) outbox.add({ chatId: chat.id, thread: "" }, { kind: "notice", text });
    }
  }

  /** The memory, the files and a role that foyer.yaml does not give stay with the other accounts. */
  unlink({ address, personId }: Account): void {
    const { people, chats, turns, conversations } = this.context.repos;
    if (people.accountsOf(personId).length < 2)
      throw new Refusal(`${address} is linked to no other account.`);
    if (turns.open().some((turn) => turn.askerId === personId))
      throw new Refusal("Foyer is working for that person. Try again when it has answered.");

    // Grants and waits do not record which account they were for, so all of them end.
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
