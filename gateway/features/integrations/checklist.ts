/** Which of a connection's tools work unasked. It is kept as ordinary rules, and nowhere else. */

import { literal } from "../../../formatters/literal.ts";
import {
  type ListedTool,
  needOfServer,
  scopeOf,
} from "../../../runtime/capabilities/integrations/listing.ts";
import { OWN_ACCOUNT } from "../../../runtime/capabilities/integrations/plan.ts";
import type { Connection, ServerSettings } from "../../../runtime/capabilities/integrations/settings.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Gate } from "../../../runtime/core/permissions/gate.ts";
import { matches } from "../../../runtime/core/permissions/patterns.ts";
import { type Asker, isFor, type Rule } from "../../../runtime/core/permissions/rules.ts";
import { shorten } from "../../../runtime/core/text.ts";
import { unlistRules } from "../../config/roster-edits.ts";
import type { GatewayContext } from "../../context.ts";
import { say } from "./phrases.ts";

/** `removable` says that unticking its tool ends it. */
type RelevantRule = Rule & { readonly removable: boolean };

export interface Item extends ListedTool {
  readonly scope: string;
  readonly allowed: boolean;
  readonly denied: boolean;
  /** It is allowed by a rule that `allow` cannot take back, such as a wider one that was written by hand. */
  readonly fixed: boolean;
  /** The rules by which it is otherwise for some people, in some chats or for a time. */
  readonly exceptions: readonly RelevantRule[];
  /** How a checklist starts out: as it is, or with what claims only to read while nothing is allowed yet. */
  readonly ticked: boolean;
}

const MEMBER = { accounts: [], role: "member" } as const;

export class Checklist {
  /** Whom a ticked tool is allowed for: any member, or the holder of a personal connection. */
  private readonly subject: Parameters<typeof isFor>[1];

  constructor(
    private readonly context: GatewayContext,
    private readonly connection: Connection,
    private readonly tools: readonly ListedTool[],
  ) {
    const { people } = context.repos;
    const { personId } = connection;
    const accounts = personId === null ? [] : people.accountsOf(personId).map(({ address }) => address);
    this.subject = accounts[0] ? { accounts, role: people.roleOf(accounts[0]) ?? "guest" } : MEMBER;
  }

  items(): Item[] {
    const rules = this.rules();
    const items = this.tools.map((tool) => {
      const scope = scopeOf(this.connection.server.name, tool.name);
      const bearing = rules.filter((rule) => matches(rule.scope, scope));
      const general = bearing.filter((rule) => this.isGeneral(rule));
      const denied = general.some(({ effect }) => effect === "deny");
      const allowed = !denied && general.length > 0;
      const fixed = allowed && general.some(({ removable }) => !removable);
      const exceptions = bearing.filter(({ effect }) => !denied && (effect === "deny" || !allowed));
      return { ...tool, scope, allowed, denied, fixed, exceptions };
    });
    const isBlank = !items.some(({ allowed }) => allowed);
    return items.map((item) => ({
      ...item,
      ticked: isBlank ? item.claimsReadOnly && !item.denied : item.allowed,
    }));
  }

  /**
   * Allows these tools. Every other tool loses its tick and its grants, unless it is listed to be left alone. A
   * hand-written rule stays, unless it equals what a tick would write. Call it inside a write.
   */
  allow(names: readonly string[], by: string, leave: readonly string[] = []): void {
    const { config, repos } = this.context;
    const { server, personId } = this.connection;
    const scopesOf = (some: readonly string[]) => new Set(some.map((name) => scopeOf(server.name, name)));
    const known = scopesOf(this.tools.map(({ name }) => name));
    const unknown = names.find((name) => !known.has(scopeOf(server.name, name)));
    if (unknown !== undefined)
      throw new Refusal(say`${server.name} has no tool ${literal(shorten(unknown, 100))}.`);

    const [scopes, staying] = [scopesOf(names), scopesOf([...names, ...leave])];
    const removable = this.rules().filter((rule) => rule.removable && known.has(rule.scope));
    const ended = new Set(removable.filter(({ scope }) => !staying.has(scope)).map(({ id }) => id));
    for (const { id } of repos.grants.all()) if (ended.has(id)) repos.grants.revoke(Number(id));
    for (const rule of removable) if (this.isGeneral(rule)) scopes.delete(rule.scope);

    if (personId !== null) {
      for (const scope of scopes) repos.grants.add({ scope, resource: OWN_ACCOUNT, personId, grantedBy: by });
      return;
    }
    config.edit((document, saved) => {
      const isTick = (rule: Rule): boolean => this.isTick(rule) && known.has(rule.scope);
      unlistRules(document, saved, (rule) => isTick(rule) && !staying.has(rule.scope));
      for (const { scope } of saved.rules.filter(isTick)) scopes.delete(scope);
      for (const scope of scopes) document.append("permissions", { allow: scope, who: "member" });
    });
  }

  /** Every rule that the gate could apply to a call through this connection. */
  private rules(): RelevantRule[] {
    const { config, repos, clock } = this.context;
    const { personId } = this.connection;
    const isTeams = personId === null;
    const chatOf = ({ where }: Rule) =>
      where && (repos.chats.find(where.address) ?? repos.chats.directWith(where.address));
    // A personal connection is asked about each time outside its holder's own chats.
    const reachesHolder = (rule: Rule): boolean =>
      isFor(rule, this.subject) &&
      (!rule.where || rule.where.address.startsWith("workspace:") || chatOf(rule)?.personId === personId);

    return [
      ...config.current.rules.map((rule) => ({ ...rule, removable: isTeams && this.isTick(rule) })),
      // One member cannot end what was allowed for all.
      ...repos.grants
        .all()
        .map((rule) => ({ ...rule, removable: isTeams || !(rule.who && "role" in rule.who) })),
    ].filter(
      (rule) =>
        (rule.until ?? Infinity) > clock.now() &&
        matches(rule.resource, isTeams ? "" : OWN_ACCOUNT) &&
        (isTeams || reachesHolder(rule)),
    );
  }

  private isGeneral(rule: Rule): boolean {
    return isFor(rule, this.subject) && !rule.where && rule.until === undefined;
  }

  private isTick(rule: Rule): boolean {
    return (
      rule.effect === "allow" && rule.resource === "*" && !rule.scope.includes("*") && this.isGeneral(rule)
    );
  }
}

/** A member does not learn of a server that a rule denies them. */
export function mayKnowOf({ name }: ServerSettings, asker: Asker, gate: Gate): boolean {
  return asker.role === "owner" || gate.judge(needOfServer(name), asker).verdict !== "deny";
}
