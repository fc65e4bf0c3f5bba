import { isGroup } from "../chats/chats.ts";
import type { Clock } from "../clock.ts";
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
  askerOf({ askerId, chatId, thread }: Turn): Asker {
    const { people, chats } = this.records;
    const accounts = people.accountsOf(askerId).map(({ address }) => address);
    const roles = accounts.map((account) => people.roleOf(account));
    const role = roles.includes("owner") ? "owner" : roles.includes("member") ? "member" : "guest";
    return { personId: askerId, accounts, role, chat: chats.get(chatId), thread };
  }

  judge(need: Need, asker: Asker): Judgement {
    if (!isWelcome(asker)) return { verdict: "deny" };
    const rules = [...this.settings().rules, ...this.records.grants.relevant(need.scope, asker.chat.id)];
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

/** False once the asker or their group has been shown out. */
export function isWelcome({ chat, role }: Asker): boolean {
  return isGroup(chat) ? chat.mode !== null : role !== "guest";
}
