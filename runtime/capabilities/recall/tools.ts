import { z } from "zod";
import { within } from "../../core/async.ts";
import { setAsideThrough } from "../../core/chats/messages.ts";
import { DAY_MS, SECOND_MS } from "../../core/clock.ts";
import { localTime } from "../../core/local-time.ts";
import { anyOf, phraseOf, termsOf } from "../../core/search/words.ts";
import { StorageError, type Store } from "../../core/store/store.ts";
import { shorten, sliceWhole, sum } from "../../core/text.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { CapabilityDeps } from "../capability.ts";
import { reachOf, SCOPE } from "./audience.ts";
import type { ChatIndex } from "./chat-index.ts";
import { type Lines, type Position, type Range, type Span, spanOf } from "./lines.ts";
import { inWords, readPage } from "./wording.ts";

const MAX_MATCHES = 12;
const EXCERPT_LENGTH = 800;
const INDEX_WAIT_MS = 10 * SECOND_MS;
const BEHIND = "[Not everything is indexed yet, so matches may be missing. chat_read is complete.]";

const searchInput = z.object({
  query: z.string().max(1000).describe("Key words"),
  chat: z.string().max(200).optional().describe("Only for another chat: its title or address"),
  since: z.string().max(40).optional().describe("YYYY-MM-DD [HH:MM]"),
  until: z.string().max(40).optional(),
});

export function chatSearch(
  index: ChatIndex,
  lines: Lines,
  deps: CapabilityDeps,
): Tool<z.infer<typeof searchInput>> {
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
    input: searchInput,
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

// Finds the best lines without FTS5's bm25, which reads every hit of every term. Each term gives only its
// newest hits, and a line scores the rarity of the terms that it has. For the terms that have more hits than
// that, further queries find the older lines that also have a rare term, or all of the common ones.

export const HITS_PER_TERM = 200;
/** Only the rarest of a long query's common terms are worth a further query. */
const MAX_FOLLOWED_TERMS = 4;
/** A longer text has more words by chance, so it counts for a little less. */
const ORDINARY_BYTES = 500;

interface Query extends Span {
  readonly chatIds: readonly number[];
  readonly terms: readonly string[];
  /** The turn that asks. Its own question always matches, and tells it nothing. */
  readonly exceptTurnId?: number;
}

/** The part of the index that holds one chat's lines of the query's time. */
interface IndexRange {
  readonly chatId: number;
  readonly firstId: number;
  readonly lastId: number;
  readonly lines: number;
}

interface Hit {
  readonly id: number;
  readonly sentAt: number;
  readonly bytes: number;
}

interface Sample {
  readonly term: string;
  readonly hits: Hit[];
  readonly isWhole: boolean;
  /** How many lines have the term: an estimate, unless the sample is whole. */
  readonly count: number;
}

/** The ids of the best messages. Of equally good ones the newest comes first. */
function rank(store: Store, query: Query, limit: number): number[] {
  const stretches = query.chatIds.flatMap((chatId) => stretchOf(store, chatId, query) ?? []);
  const samples = stretches.flatMap((stretch) =>
    samplesOf(query.terms, stretch, (match) => newestHits(store, match, stretch, query)),
  );
  const lines = sum(stretches.map((stretch) => stretch.lines));

  const scored = new Map<number, Hit & { score: number }>();
  for (const term of query.terms) {
    const own = samples.filter((sample) => sample.term === term);
    const rarity = Math.log(1 + lines / sum(own.map((sample) => sample.count)));
    for (const hit of new Map(own.flatMap(({ hits }) => hits).map((hit) => [hit.id, hit])).values()) {
      const dilution = 1 + Math.log10(Math.max(1, hit.bytes / ORDINARY_BYTES)) / 4;
      scored.set(hit.id, { ...hit, score: (scored.get(hit.id)?.score ?? 0) + rarity / dilution });
    }
  }
  return [...scored.values()]
    .sort((a, b) => b.score - a.score || b.sentAt - a.sentAt || b.id - a.id)
    .slice(0, limit)
    .map(({ id }) => id);
}

function samplesOf(terms: readonly string[], stretch: IndexRange, find: (match: string) => Hit[]): Sample[] {
  const samples = terms
    .map((term) => sampleOf(term, find(phraseOf(term)), stretch))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.count - b.count);
  const rare = samples.filter(({ isWhole }) => isWhole).map(({ term }) => term);
  const common = samples.filter(({ isWhole }) => !isWhole).slice(0, MAX_FOLLOWED_TERMS);

  const withAll = common.length > 1 ? find(common.map(({ term }) => phraseOf(term)).join(" AND ")) : [];
  for (const { term, hits } of common) {
    hits.push(...withAll);
    if (rare.length > 0) hits.push(...find(`(${anyOf(rare)}) AND ${phraseOf(term)}`));
  }
  return samples;
}

/** A term is taken to be as frequent in all of the stretch as in the part that its sample came from. */
function sampleOf(term: string, hits: Hit[], { firstId, lastId }: IndexRange): Sample {
  const oldest = hits[HITS_PER_TERM - 1];
  const share = oldest ? (lastId - oldest.id + 1) / (lastId - firstId + 1) : 1;
  return { term, hits, isWhole: !oldest, count: hits.length / share };
}

function stretchOf(store: Store, chatId: number, { since, until }: Span): IndexRange | undefined {
  return store.get(
    `SELECT chat_id AS chatId, max(min(first_id), ${setAsideThrough("chat_id")} + 1) AS firstId,
            max(last_id) AS lastId, sum(lines) AS lines
     FROM chat_index_days WHERE chat_id = ? AND day BETWEEN ? AND ? GROUP BY chat_id`,
    chatId,
    Math.floor(since / DAY_MS),
    Math.floor(until / DAY_MS),
  );
}

/** The range of rowids holds one chat, so no other chat's line can be among the hits. */
function newestHits(
  store: Store,
  match: string,
  { chatId, firstId, lastId }: IndexRange,
  query: Query,
): Hit[] {
  return store.all(
    `SELECT id, sent_at AS sentAt, octet_length(text) AS bytes
     FROM chat_index CROSS JOIN messages ON id = chat_index.rowid & 0xffffffff
     WHERE chat_index MATCH ? AND chat_index.rowid BETWEEN (? << 32) | ? AND (? << 32) | ?
       AND sent_at >= ? AND sent_at < ? AND turn_id IS NOT ?
     ORDER BY chat_index.rowid DESC LIMIT ${HITS_PER_TERM}`,
    match,
    ...[chatId, firstId, chatId, lastId],
    query.since,
    query.until,
    query.exceptTurnId ?? 0,
  );
}

const readInput = z.object({
  chat: z.string().max(200).optional().describe("Only for another chat: a group's title, or CHANNEL:CHAT"),
  since: z
    .string()
    .max(40)
    .optional()
    .describe("YYYY-MM-DD or YYYY-MM-DD HH:MM, in the team's timezone. By default 24 hours before `until`"),
  until: z.string().max(40).optional().describe("Likewise. A day counts to its end. By default now"),
  thread: z.string().max(200).optional().describe("Only this thread, by default from its start"),
  page: z
    .string()
    .regex(/^(\d{1,16}-\d{1,16})?$/, "must be as the page before gave it")
    .optional()
    .describe("Given at the end of the page before"),
});

export function chatRead(lines: Lines, deps: CapabilityDeps): Tool<z.infer<typeof readInput>> {
  async function read(range: Range, where: string): Promise<string> {
    const { timezone } = deps.settings();
    const { text, next } = await readPage(range, lines, deps);
    if (!text) {
      const since = range.since > 0 ? `, from ${localTime(range.since, timezone)} on` : "";
      return `Nothing is kept of ${where} for that time${since}.`;
    }
    const end = next ? `More follows. Call again with page: "${next.sentAt}-${next.id}".` : "That is all.";
    return `${text}\n[Times are in ${timezone}. ${end}]`;
  }

  return {
    name: "chat_read",
    description:
      "Read the history of this chat or another: the messages of a time range or a thread, with who said what, " +
      "oldest first. Use it to summarise or catch up.",
    keywords: "history conversation thread said wrote earlier yesterday 聊天记录 历史消息 对话 群聊 说了什么",
    input: readInput,
    scope: SCOPE,
    readOnly: true,
    async plan({ chat, thread, page, ...times }, context) {
      const { since, until } = spanOf(times, deps.settings().timezone);
      const { name, chatIds, ...judged } = await reachOf(chat, context, deps);
      const start = times.since || thread || page ? since : Math.min(until, deps.clock.now()) - DAY_MS;
      const range = { chatIds, since: start, until, thread, after: page ? positionOf(page) : undefined };
      return { ...judged, run: () => read(range, name) };
    },
  };
}

function positionOf(page: string): Position {
  const [sentAt = 0, id = 0] = page.split("-").map(Number);
  return { sentAt, id };
}
