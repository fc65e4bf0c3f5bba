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
  /** Allowed without a rule. A rule that denies it still wins. */
  readonly free?: boolean;
  /** A rule denies it in the chat where it would be used, which differs from the chat that asks. */
  readonly ruledOut?: boolean;
  /** No rule can allow it: each call is asked. */
  readonly alwaysAsk?: boolean;
  /** It concerns only what is the asker's own, so a member may decide it. */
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
