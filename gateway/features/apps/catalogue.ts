import entries from "../../../apps/catalogue.json" with { type: "json" };
import {
  type Language,
  type LocalizedText,
  localize,
  sentences,
} from "../../../runtime/core/language/phrase.ts";
import type { GatewayContext } from "../../context.ts";
import { addApp } from "./edits.ts";
import { say } from "./phrases.ts";

/** An app that can be installed by its name. Being listed here makes Foyer contact nobody. */
export interface Listing {
  readonly name: string;
  readonly title: LocalizedText;
  readonly description: LocalizedText;
  readonly builtin?: boolean;
  readonly server?: { readonly url?: string; readonly command?: readonly string[] };
  /** The scopes that installing it allows to members. */
  readonly allow: readonly string[];
}

export const APP_CATALOGUE: readonly Listing[] = entries;

export function listingNamed(name: string): Listing | undefined {
  return APP_CATALOGUE.find((listing) => listing.name === name);
}

/** What an owner should know before installing it. */
export function effectsOf({ server, allow }: Listing): LocalizedText {
  return sentences(
    server?.url && say`What its tools are asked goes to ${new URL(server.url).host}.`,
    server?.command && say`It runs \`${server.command.join(" ")}\` on Foyer's host, outside the sandbox.`,
    allow.length > 0 && say`Members and owners may use \`${allow.join(", ")}\` unasked.`,
  );
}

export function installListed(listing: Listing, language: Language, { config }: GatewayContext): void {
  const { name, server, allow } = listing;
  const [title, description] = [localize(listing.title, language), localize(listing.description, language)];
  const entry = listing.builtin ? { builtin: true } : { title, description, mcp: name };
  addApp(config, name, entry, { server: server && { description, ...server }, allow });
}
