import { createHash } from "node:crypto";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { ToolContext } from "../../core/tools/tool.ts";
import type { Turn } from "../../core/turns/turns.ts";
import { parseUrl } from "./url.ts";

/** How far back in a session a link that the asker wrote is looked for. */
const MAX_MESSAGES = 100;
const SEPARATORS = /[\s<>"“”，。；！？、（）]+|\]\(/u;
const OPENING_MARKS = /^[([*_`']+/;
const CLOSING_MARKS = ".,;:!?)]*_`'";

/**
 * Knows the addresses that no model has made up: those that the asker wrote, and those that a search or a redirect
 * gave. Fetching one exactly as it was given carries nothing out, so it can have the scope `web.open`.
 */
export class KnownLinks {
  constructor(private readonly repos: Repositories) {}

  /** Only a hash is kept, for as long as the receipts of messages are. */
  async add(turn: Turn, addresses: readonly string[]): Promise<void> {
    const { store, receipts } = this.repos;
    const urls = addresses.flatMap((address) => parseUrl(address) ?? []);
    await store.write(() => urls.map((url) => receipts.issue(receiptOf(turn, url))));
  }

  /** Undefined for an address that is not known. */
  needFor(url: URL, context: ToolContext): PermissionRequest | undefined {
    const isKnown = this.repos.receipts.has(receiptOf(context.turn, url)) || this.wasWritten(url, context);
    return isKnown ? { scope: "web.open", resource: url.hostname } : undefined;
  }

  /** A run's prompt does not count, since a model or a webhook may have written it. Nor does a forwarded message. */
  private wasWritten(url: URL, { turn, chat }: ToolContext): boolean {
    if (chat.unattended) return false;
    const people = [turn.askerId, ...this.repos.tasks.colleaguesOf(turn.originId)];
    const wanted = withoutFragment(url);
    return this.repos.messages
      .askedBy(turn.sessionId, people, MAX_MESSAGES)
      .filter(({ forwardedFrom }) => forwardedFrom === null)
      .flatMap(({ text }) => text.split(SEPARATORS))
      .filter((word) => word.toLowerCase().includes(url.hostname))
      .flatMap(readingsOf)
      .some((written) => withoutFragment(written) === wanted);
  }
}

/** The punctuation at a link's end may be its own or the sentence's, and people leave out the scheme. */
function readingsOf(word: string): URL[] {
  const start = word.replace(/^.*?(?=https?:\/\/)/i, "").replace(OPENING_MARKS, "");
  const texts = [start];
  for (let text = start; texts.length < 5 && CLOSING_MARKS.includes(text.at(-1) ?? " "); texts.push(text))
    text = text.slice(0, -1);
  return texts.flatMap((text) => parseUrl(/^https?:/i.test(text) ? text : `https://${text}`) ?? []);
}

function withoutFragment({ href }: URL): string {
  return href.replace(/#.*/s, "");
}

function receiptOf({ sessionId }: Turn, url: URL): string {
  return `link ${sessionId} ${createHash("sha256").update(withoutFragment(url)).digest("base64url")}`;
}
