/** Which of a connection's tools work unasked. It is kept as ordinary rules, and nowhere else. */

import { literal } from "../../formatters/literal.ts";
import { type ListedTool, scopeOf } from "../../runtime/capabilities/integrations/listing.ts";
import { OWN_ACCOUNT } from "../../runtime/capabilities/integrations/plan.ts";
import type { Connection } from "../../runtime/capabilities/integrations/settings.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { say } from "../../runtime/core/language/phrase.ts";
import { matches } from "../../runtime/core/permissions/patterns.ts";
import type { Rule } from "../../runtime/core/permissions/rules.ts";
import { shorten } from "../../runtime/core/text.ts";
import type { Basics } from "../basics.ts";
import { unlistRules } from "../config/roster-edits.ts";

export interface Item extends ListedTool {
  readonly scope: string;
  readonly allowed: boolean;
  /** A wider rule that was written by hand allows it, so `allow` cannot take that back. */
  readonly fixed: boolean;
  /** How a checklist starts out: as it is, or with what claims only to read while nothing is allowed yet. */
  readonly ticked: boolean;
}

export class Checklist {
  constructor(
    private readonly basics: Basics,
    private readonly connection: Connection,
    private readonly tools: readonly ListedTool[],
  ) {}

  items(): Item[] {
    const { server, personId } = this.connection;
    const written = this.basics.config.current.rules.filter(isForMembers);
    const rules = [...written, ...this.ownGrants()];
    const items = this.tools.map((tool) => {
      const scope = scopeOf(server.name, tool.name);
      const fixed = written.some(
        (rule) => matches(rule.scope, scope) && (personId !== null || rule.scope !== scope),
      );
      return { ...tool, scope, fixed, allowed: rules.some((rule) => matches(rule.scope, scope)) };
    });
    const isBlank = !items.some(({ allowed }) => allowed);
    return items.map((item) => ({ ...item, ticked: isBlank ? item.claimsReadOnly : item.allowed }));
  }

  /** Allows these and no others, but leaves alone a wider rule that was written by hand. Call it inside a write. */
  allow(names: readonly string[], by: string): void {
    const { config, records } = this.basics;
    const { server, personId } = this.connection;
    const scopes = new Set(names.map((name) => scopeOf(server.name, name)));
    const known = this.tools.map(({ name }) => scopeOf(server.name, name));
    const unknown = names.find((name) => !known.includes(scopeOf(server.name, name)));
    if (unknown !== undefined)
      throw new Refusal(say`${server.name} has no tool ${literal(shorten(unknown, 100))}.`);

    if (personId !== null) {
      for (const { id } of this.ownGrants()) records.grants.revoke(Number(id));
      for (const scope of scopes)
        records.grants.add({ scope, resource: OWN_ACCOUNT, personId, grantedBy: by });
      return;
    }
    config.edit((document, saved) => {
      const isTick = (rule: Rule): boolean => isForMembers(rule) && known.includes(rule.scope);
      unlistRules(document, saved, (rule) => isTick(rule) && !scopes.has(rule.scope));
      for (const { scope } of saved.rules.filter(isTick)) scopes.delete(scope);
      for (const scope of scopes) document.append("permissions", { allow: scope, who: "member" });
    });
  }

  private ownGrants(): Rule[] {
    const { people, grants } = this.basics.records;
    const { server, personId } = this.connection;
    if (personId === null) return [];
    const accounts = people.accountsOf(personId).map(({ address }) => address);
    return grants
      .all()
      .filter(({ scope, where }) => scope.startsWith(`mcp.${server.name}.`) && !where)
      .filter(({ who }) => who && "account" in who && accounts.includes(who.account));
  }
}

function isForMembers({ effect, resource, who, where, until }: Rule): boolean {
  const reachesMembers = !who || ("role" in who && who.role !== "owner");
  return effect === "allow" && resource === "*" && reachesMembers && !where && until === undefined;
}
