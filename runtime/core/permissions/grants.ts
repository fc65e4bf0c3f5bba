import { type Chat, homeIdOf } from "../chats/chats.ts";
import type { Clock } from "../clock.ts";
import type { Role } from "../people/roster.ts";
import type { Store } from "../store/store.ts";
import type { Rule } from "./rules.ts";

export interface NewGrant {
  readonly scope: string;
  /** A pattern. */
  readonly resource: string;
  readonly personId?: number;
  readonly role?: Role;
  readonly chatId?: number;
  readonly until?: number;
  readonly grantedBy: string;
}

export interface Grant extends Rule {
  readonly grantedBy: string;
}

interface Row {
  readonly id: number;
  readonly scope: string;
  readonly resource: string;
  readonly account: string | null;
  readonly role: Role | null;
  readonly address: string | null;
  readonly until: number | null;
  readonly grantedBy: string;
}

const SELECT = `SELECT id, scope, resource, role, until, granted_by AS grantedBy,
                       (SELECT min(address) FROM accounts WHERE person_id = grants.person_id) AS account,
                       (SELECT address FROM chats WHERE id = grants.chat_id) AS address
                FROM grants WHERE coalesce(until > ?, true)`;

/** The rules that decisions made. They are read at every call, so revoking one holds from the next. */
export class Grants {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  add({ scope, resource, personId, role, chatId, until, grantedBy }: NewGrant): void {
    const now = this.clock.now();
    this.store.run("DELETE FROM grants WHERE until <= ?", now);
    this.store.run(
      `INSERT INTO grants (scope, resource, person_id, role, chat_id, until, granted_by, created_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      scope,
      resource,
      personId ?? null,
      role ?? null,
      chatId ?? null,
      until ?? null,
      grantedBy,
      now,
    );
  }

  all(): Grant[] {
    return this.store.all<Row>(`${SELECT} ORDER BY id`, this.clock.now()).map(toGrant);
  }

  /** Those that could bear on a scope in a chat. */
  relevant(scope: string, chat: Chat): Grant[] {
    const inChat = (id: number | null): Row[] =>
      this.store.all(`${SELECT} AND scope = ? AND chat_id IS ?`, this.clock.now(), scope, id);
    return [...new Set([chat.id, homeIdOf(chat), null])].flatMap(inChat).map(toGrant);
  }

  revoke(id: number): boolean {
    return this.store.run("DELETE FROM grants WHERE id = ?", id).changes > 0;
  }

  /** What was granted to a person, and in their direct chats. */
  revokeOfPerson(personId: number): void {
    this.store.run(
      "DELETE FROM grants WHERE person_id = ? OR chat_id IN (SELECT id FROM chats WHERE person_id = ?)",
      personId,
      personId,
    );
  }

  revokeInChat(chatId: number): void {
    this.store.run("DELETE FROM grants WHERE chat_id = ?", chatId);
  }
}

function toGrant({ id, scope, resource, account, role, address, until, grantedBy }: Row): Grant {
  return {
    id: String(id),
    effect: "allow",
    scope,
    resource,
    grantedBy,
    who: account ? { account } : role ? { role } : undefined,
    where: address ? { address } : undefined,
    until: until ?? undefined,
  };
}
