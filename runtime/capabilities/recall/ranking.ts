/**
 * Finds the best lines without FTS5's bm25, which reads every hit of every term. Each term gives only its
 * newest hits, and a line scores the rarity of the terms that it has. For the terms that have more hits than
 * that, further queries find the older lines that also have a rare term, or all of the common ones.
 */

import { setAsideThrough } from "../../core/chats/messages.ts";
import { DAY_MS } from "../../core/clock.ts";
import { sum } from "../../core/numbers.ts";
import { anyOf, phraseOf } from "../../core/search/words.ts";
import type { Store } from "../../core/store/store.ts";
import type { Span } from "./lines.ts";

export const HITS_PER_TERM = 200;
/** Only the rarest of a long query's common terms are worth a further query. */
const MAX_FOLLOWED_TERMS = 4;
/** A longer text has more words by chance, so it counts for a little less. */
const ORDINARY_BYTES = 500;

export interface Query extends Span {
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
export function rank(store: Store, query: Query, limit: number): number[] {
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
