import { isGroup } from "../chats/chats.ts";
import type { Clock } from "../clock.ts";
import { reaches, type Token } from "../people/tokens.ts";
import type { Records } from "../records.ts";
import type { Settings } from "../settings.ts";
import type { Turn } from "../turns/turns.ts";
import type { Need } from "./need.ts";
import { matches } from "./patterns.ts";
import { type Asker, type Judgement, judge } from "./rules.ts";

/** Knows who may do what, and who may decide the rest. Everything is looked up anew for each call. */
export class Gate {
  constructor(
    private readonly records: Records,
    private readonly settings: () => Settings,
    private readonly clock: Clock,
  ) {}

  /** With the role that they have now, which may be less than when they asked. */
  askerOf({ askerId, chatId, thread, tokenId }: Turn): Asker {
    const token = tokenId === null ? undefined : this.records.tokens.get(tokenId);
    return { ...this.personIn(askerId, chatId, thread), token };
  }

  /** Whom a token acts as. */
  holderOf(token: Token): Asker {
    return { ...this.personIn(token.personId, token.chatId, ""), token };
  }

  personIn(askerId: number, chatId: number, thread: string): Asker {
    const { people, chats } = this.records;
    const accounts = people.accountsOf(askerId).map(({ address }) => address);
    const roles = accounts.map((account) => people.roleOf(account));
    const role = roles.includes("owner") ? "owner" : roles.includes("member") ? "member" : "guest";
    return { personId: askerId, accounts, role, chat: chats.get(chatId), thread };
  }

  judge(need: Need, asker: Asker): Judgement {
    if (!isWelcome(asker) || (asker.token && !reaches(asker.token, need.scope))) return { verdict: "deny" };
    const rules = [...this.settings().rules, ...this.records.grants.relevant(need.scope, asker.chat)];
    return judge(need, asker, rules, this.clock.now());
  }

  /** Owners decide anything. A member decides the scopes that they were named for, and what is their own. */
  mayDecide(account: string, needs: readonly Need[], asker: Asker): boolean {
    const role = this.records.people.roleOf(account);
    if (role !== "member") return role === "owner";

    const { approvers } = this.settings();
    const isNamedFor = ({ scope }: Need): boolean =>
      approvers.some((entry) => matches(entry.scope, scope) && entry.accounts.includes(account));
    return needs.every((need) => isNamedFor(need) || (need.personal && asker.accounts.includes(account)));
  }

  /** Who gets a card. What is the asker's own is put to them alone, though an owner may still decide it. */
  decidersOf(needs: readonly Need[], asker: Asker): string[] {
    if (asker.role !== "guest" && needs.every((need) => need.personal)) return [...asker.accounts];
    const named = this.settings().approvers.flatMap((entry) => entry.accounts);
    const candidates = new Set([...this.records.people.admitted(), ...named]);
    return [...candidates].filter((account) => this.mayDecide(account, needs, asker));
  }
}

/** False once the asker or their group has been shown out, or their token has ended. */
export function isWelcome({ chat, role, token }: Asker): boolean {
  if (token && (token.state !== "active" || role === "guest")) return false;
  return isGroup(chat) ? chat.mode !== null : role !== "guest";
}
