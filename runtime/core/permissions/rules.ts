/** The decision itself, as a pure function of the rules. */
import { type Chat, isGroup, namesOf } from "../chats/chats.ts";
import type { Role } from "../people/roster.ts";
import type { Token } from "../people/tokens.ts";
import { covers, matches, reachesInto } from "./patterns.ts";
import type { PermissionRequest, Verdict } from "./request.ts";

export interface Rule {
  /** A number for one that a decision made, and `config-…` for one of the configuration. */
  readonly id: string;
  readonly effect: "allow" | "deny";
  readonly scope: string;
  readonly resource: string;
  /** Without it, anyone. */
  readonly who?: { readonly role: Role | "guest" } | { readonly account: string };
  /** Without it, anywhere. Without a thread, in all of the chat's. */
  readonly where?: { readonly address: string; readonly thread?: string };
  readonly until?: number;
}

export interface Person {
  readonly personId: number;
  readonly accounts: readonly string[];
  readonly role: Role | "guest";
}

export interface Asker extends Person {
  readonly chat: Chat;
  readonly thread: string;
  /** Set when a program asks in their name. */
  readonly token?: Token;
  /** Set once colleagues have steered the task: all of them, and the asker. `role` is then the lowest of theirs. */
  readonly people?: readonly Person[];
  /** The task, where it may have approvals of its own. */
  readonly task?: number;
}

export interface Judgement {
  readonly verdict: Verdict;
  /** The rule that decided, if one did. */
  readonly rule?: Rule;
}

const RANKS = { guest: 0, member: 1, owner: 2 };
const WORKSPACE = "workspace:";

/** Deny wins. What no rule allows is asked, unless it needs no rule. */
export function judge(need: PermissionRequest, asker: Asker, rules: readonly Rule[], now: number): Judgement {
  const applying = rules.filter(
    (rule) =>
      matches(rule.scope, need.scope) &&
      (rule.until ?? Infinity) > now &&
      isFor(rule, asker) &&
      isIn(rule, asker),
  );
  const denial = applying.find((rule) => rule.effect === "deny" && forbids(rule, need));
  if (denial || need.ruledOut) return { verdict: "deny", rule: denial };
  if (need.alwaysAsk) return { verdict: "ask" };
  if (need.free) return { verdict: "allow" };

  const rule = applying.find(
    (rule) => rule.effect === "allow" && permits(rule.resource, need) && !wouldLeak(rule, need, asker),
  );
  return rule ? { verdict: "allow", rule } : { verdict: "ask" };
}

export function lowestRole(people: readonly Person[]): Person["role"] {
  return people.reduce<Person["role"]>(
    (lowest, { role }) => (RANKS[role] < RANKS[lowest] ? role : lowest),
    "owner",
  );
}

/** A higher role never has less: an allow rule also covers higher roles, and a deny rule also covers lower ones. */
export function isFor({ who, effect }: Rule, asker: Pick<Asker, "accounts" | "role">): boolean {
  if (!who) return true;
  if ("account" in who) return asker.accounts.includes(who.account);
  return effect === "allow" ? RANKS[asker.role] >= RANKS[who.role] : RANKS[asker.role] <= RANKS[who.role];
}

function isIn({ where }: Rule, { chat, thread }: Asker): boolean {
  if (!where) return true;
  const names = [...namesOf(chat), WORKSPACE + chat.workspace];
  return names.includes(where.address) && (!where.thread || where.thread === thread);
}

function resourcesOf({ resource, aliases = [] }: PermissionRequest): string[] {
  return [resource, ...aliases];
}

export function permits(pattern: string, need: PermissionRequest): boolean {
  return resourcesOf(need).some((name) => (need.tree ? covers(pattern, name) : matches(pattern, name)));
}

/** In any letter case and Unicode form, since some file systems take them all for one name. */
function forbids(rule: Rule, need: PermissionRequest): boolean {
  const fold = (text: string): string => text.normalize("NFC").toLowerCase();
  const pattern = fold(rule.resource);
  const except = need.tree?.except.map(fold);
  return resourcesOf(need)
    .map(fold)
    .some((name) => (except ? reachesInto(pattern, name, except) : matches(pattern, name)));
}

/** A person's right to read does not extend to a group, unless the rule was made for that group. */
function wouldLeak({ who, where }: Rule, need: PermissionRequest, { chat }: Asker): boolean {
  const isForOnePerson = who !== undefined && "account" in who;
  const namesThisChat = where !== undefined && !where.address.startsWith(WORKSPACE);
  return need.reads === true && isGroup(chat) && isForOnePerson && !namesThisChat;
}
