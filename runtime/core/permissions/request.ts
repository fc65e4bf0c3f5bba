import type { LocalizedText } from "../language/phrase.ts";
import { exactly } from "./patterns.ts";

/** One thing that a call needs permission for. */
export interface PermissionRequest {
  /** Such as `files.write`. */
  readonly scope: string;
  /** Such as a path or a host. Empty where the scope has no parts. */
  readonly resource: string;
  /** Other names for the resource, which rules match too. */
  readonly aliases?: readonly string[];
  /**
   * The resource is a prefix, and everything under it is meant, less what is under `except`.
   * A rule has to allow all of that, and a rule that denies any of it wins.
   */
  readonly tree?: { readonly except: readonly string[] };
  /** The pattern that a lasting approval allows, where that is more than this one resource. */
  readonly grant?: string;
  /** The pattern of the folder that it is in. An approval for a task allows all of that, and writing includes reading. */
  readonly folder?: string;
  /** An approval for a task does not cover another call of its kind. */
  readonly eachTime?: boolean;
  /** A narrower request that is enough instead, if a rule allows it. A rule that denies this one still wins. */
  readonly alternative?: PermissionRequest;
  /** Allowed without a rule. A rule that denies it still wins. */
  readonly free?: boolean;
  /** A rule denies it in the chat where it would be used, which differs from the chat that asks. */
  readonly ruledOut?: boolean;
  /** No rule can allow it: each call is asked. */
  readonly alwaysAsk?: boolean;
  /** It concerns only what is the asker's own, so a member may decide it, and a colleague may not ask for it. */
  readonly personal?: boolean;
  /** It reveals data. In a group, everyone there will see that data. */
  readonly reads?: boolean;
  /** What whoever decides should know, as a plain sentence. */
  readonly warning?: LocalizedText;
}

export type Verdict = "allow" | "deny" | "ask";

/** The pattern that a lasting approval allows, unless whoever decides narrows it. */
export function grantOf({ grant, resource }: PermissionRequest): string {
  return grant ?? exactly(resource);
}

/** A scope, and a pattern of resources. */
export type Allowance = Pick<PermissionRequest, "scope" | "resource">;

/** What an approval for a task allows beyond the calls on its card. */
export function taskAllowances(needs: readonly PermissionRequest[]): Allowance[] {
  const all = needs.flatMap((need) => {
    if (need.alwaysAsk || need.eachTime) return [];
    const scopes = need.folder ? [need.scope, need.scope.replace(/\.write$/, ".read")] : [need.scope];
    return scopes.map((scope) => ({ scope, resource: need.folder ?? grantOf(need) }));
  });
  return distinct(all);
}

/** The first of each scope and resource. */
export function distinct<Need extends Allowance>(needs: readonly Need[]): Need[] {
  return needs.filter((need, index) => needs.findIndex((other) => isSame(need, other)) === index);
}

export function isSame(one: Allowance, other: Allowance): boolean {
  return one.scope === other.scope && one.resource === other.resource;
}
