import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { anyOf, indexable, pairsOf, phraseOf, termsOf } from "./words.ts";

export interface Searchable {
  readonly name: string;
  /** What it is about, in words that are chosen for searches. */
  readonly keywords?: string;
  readonly description?: string;
}

export interface Ranked<Item> {
  readonly item: Item;
  /** By bm25. Higher is better. */
  readonly score: number;
  /** It has a word of the query among its keywords, or else all of the query's words. */
  readonly fits: boolean;
}

/** The tokenizer is that of memory and of the chats' history. */
const TABLE = `CREATE VIRTUAL TABLE items USING fts5 (
  name, keywords, description, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
)`;
const SEARCH = "SELECT rowid, -bm25(items, 4, 3, 1) FROM items(?)";
/** A single character is part of too many words to tell much about a query. */
const CHARACTER_WEIGHT = 0.2;
/** A description says what it is for at its start. */
const MAX_INDEXED_LENGTH = 1000;
/** Yields to the event loop after this many items. */
const SLICE = 200;

/** The items that match, best first. Their index is made in memory for this one search, so it is never stale. */
export async function rank<Item extends Searchable>(
  items: readonly Item[],
  query: string,
): Promise<Ranked<Item>[]> {
  const terms = termsOf(query);
  if (terms.length === 0 || items.length === 0) return [];
  const words = [...new Set([...terms, ...pairsOf(query)])];
  const telling = words.filter((word) => word.length > 1);
  const characters = words.filter((word) => word.length === 1);
  const fitting = [
    ...telling.map((word) => `keywords: ${phraseOf(word)}`),
    `(${terms.map(phraseOf).join(" AND ")})`,
  ];

  const db = new Sqlite(":memory:");
  try {
    db.exec(`${TABLE}; BEGIN`);
    const insert = db.prepare("INSERT INTO items (rowid, name, keywords, description) VALUES (?, ?, ?, ?)");
    for (const [id, { name, keywords = "", description = "" }] of items.entries()) {
      const texts = [withHumpsApart(name), keywords, description.slice(0, MAX_INDEXED_LENGTH)];
      insert.run(BigInt(id), ...texts.map(indexable));
      if (id % SLICE === SLICE - 1) await setImmediate();
    }
    const search = db.prepare<[string], [id: number, score: number]>(SEARCH).raw();
    const scoresOf = (expression: string) => new Map(expression ? search.all(expression) : []);
    const byWords = scoresOf(anyOf(telling));
    const byCharacters = scoresOf(anyOf(characters));
    const fits = scoresOf(fitting.join(" OR "));
    return items
      .map((item, id) => {
        const score = (byWords.get(id) ?? 0) + CHARACTER_WEIGHT * (byCharacters.get(id) ?? 0);
        return { item, score, fits: fits.has(id) };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  } finally {
    db.close();
  }
}

/** `getUser` is found by "user" as well as by "getuser". */
function withHumpsApart(name: string): string {
  const apart = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  return apart === name ? name : `${name} ${apart}`;
}
