import { z } from "zod";
import { within } from "../../core/async.ts";
import { SECOND_MS } from "../../core/clock.ts";
import { termsOf } from "../../core/search/words.ts";
import { StorageError } from "../../core/store/store.ts";
import { shorten, sliceWhole } from "../../core/text.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { reachOf, SCOPE } from "./audience.ts";
import type { ChatIndex } from "./chat-index.ts";
import type { RecallDeps } from "./deps.ts";
import type { Lines } from "./lines.ts";
import { spanOf } from "./lines.ts";
import { type Query, rank } from "./ranking.ts";
import { inWords } from "./wording.ts";

const MAX_MATCHES = 12;
const EXCERPT_LENGTH = 800;
const INDEX_WAIT_MS = 10 * SECOND_MS;
const BEHIND = "[Not everything is indexed yet, so matches may be missing. chat_read is complete.]";

const input = z.object({
  query: z.string().max(1000).describe("Key words"),
  chat: z.string().max(200).optional().describe("Only for another chat: its title or address"),
  since: z.string().max(40).optional().describe("YYYY-MM-DD [HH:MM]"),
  until: z.string().max(40).optional(),
});

export function chatSearch(index: ChatIndex, lines: Lines, deps: RecallDeps): Tool<z.infer<typeof input>> {
  /** False when the index is being built anew, or the disk is full. What it has can still be searched. */
  async function catchUp(): Promise<boolean> {
    let isComplete = false;
    const indexed = index.catchUp().then(() => {
      isComplete = true;
    });
    await within(deps.clock, INDEX_WAIT_MS, indexed).catch((error: unknown) => {
      if (!(error instanceof StorageError)) throw error;
    });
    return isComplete;
  }

  async function search(query: Query, where: string): Promise<string> {
    if (query.terms.length === 0) return "The query has no words in it.";
    const isComplete = await catchUp();
    const found = rank(deps.repos.store, query, MAX_MATCHES).flatMap((id) => lines.find(id) ?? []);
    const shown = await inWords(found, (content) => excerpt(content, query.terms), deps);
    const text = shown.join("\n") || `Nothing in ${where} matches.`;
    return isComplete ? text : `${text}\n${BEHIND}`;
  }

  return {
    name: "chat_search",
    description: "Search what was said in this chat, best first. To read a time range, find chat_read.",
    input,
    scope: SCOPE,
    readOnly: true,
    everyday: true,
    async plan({ query, chat, ...times }, context) {
      const span = spanOf(times, deps.settings().timezone);
      const { name, chatIds, ...judged } = await reachOf(chat, context, deps);
      const exceptTurnId = context.turn.originId;
      return {
        ...judged,
        run: () => search({ ...span, chatIds, terms: termsOf(query), exceptTurnId }, name),
      };
    },
  };
}

/** A long message is shown from shortly before its first match. */
function excerpt(text: string, terms: readonly string[]): string {
  const lower = text.toLowerCase();
  const found = terms.map((term) => lower.indexOf(term)).filter((position) => position >= 0);
  const start =
    text.length > EXCERPT_LENGTH && found.length > 0 ? Math.min(...found) - EXCERPT_LENGTH / 4 : 0;
  return shorten(start > 0 ? `…${sliceWhole(text, start)}` : text, EXCERPT_LENGTH);
}
