import type { Folder } from "../../core/files/folders.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import type { Actor, Turn } from "../../core/turns/turns.ts";
import type { CapabilityDeps } from "../capability.ts";
import type { Integrations } from "../integrations/integrations.ts";

/** An entry of `apps` in the configuration. */
export interface AppSettings {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  /** It comes with Foyer. */
  readonly builtin?: boolean;
  readonly url?: string;
  /** Whether its `url` can be shown in a frame. Without it, the site is asked. */
  readonly frame?: boolean;
  /** The proxy by which its `url` is asked. */
  readonly proxy?: string;
  readonly mcp?: string;
  readonly needs: readonly string[];
  readonly allow: readonly string[];
}

/** Where an app's surface comes from. */
export type Source =
  | { readonly kind: "board" }
  | { readonly kind: "server" }
  | { readonly kind: "site"; readonly url: string; readonly frame?: boolean; readonly proxy?: string }
  | { readonly kind: "files"; readonly folder: Folder; readonly stamp: string };

/** An app as one audience has it. */
export interface App {
  readonly name: string;
  /** Its name in rules. Two audiences can each have built an app of the same name. */
  readonly key: string;
  readonly title: LocalizedText;
  readonly description: LocalizedText;
  readonly source: Source;
  /** The MCP server that is its own. */
  readonly server?: string;
  /** The further integrations that its surface may call. */
  readonly needs: readonly string[];
  /** What its entry or its manifest asks for. A server's surface declares its own. */
  readonly allow: readonly string[];
  /** Why it cannot be opened. */
  readonly problem?: string;
}

/** The standard's result of a tool call. */
export type SurfaceResult = Readonly<Record<string, unknown>>;

export const BOARD = "tasks";

export const APP_NAME = /^[a-z][\w-]{0,39}$/;
export const APP_NAME_RULE = "must start with a letter and hold at most 40 of a-z, digits, - and _.";

export function integrationsOf({ server, needs }: App): string[] {
  return [...new Set([...(server ? [server] : []), ...needs])];
}

const LABEL = "app:";

export function actorOf({ name }: App): Actor {
  return { kind: "program", label: `${LABEL}${name}` };
}

/** The name of the app that made a turn's call, if one did. */
export function callingAppOf({ actor }: Turn): string | undefined {
  return actor.kind === "program" && actor.label.startsWith(LABEL)
    ? actor.label.slice(LABEL.length)
    : undefined;
}

export interface AppDeps extends CapabilityDeps {
  readonly integrations: Integrations;
}
