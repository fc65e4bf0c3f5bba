import type { Store } from "../store/store.ts";
import { dateWordsOf } from "./dates.ts";
import { anyOf, indexable, phraseOf } from "./words.ts";

/** In the tables of passages, a row's id is its file's id shifted by this many bits, plus the passage's number. */
export const PASSAGE_BITS = 20;
/** In SQL, the rows of the passages of the file `@id`. */
export const ITS_PASSAGES = `rowid >= @id << ${PASSAGE_BITS} AND rowid < (@id + 1) << ${PASSAGE_BITS}`;
/** A file further down than this by its own score is not lifted to the top by any passage. */
const CANDIDATES = 100;
const MERGED_PAGES = 200;
/** The usual constant of reciprocal rank fusion. It keeps one list's first place from outweighing all else. */
const DAMPING = 60;

export interface FileOnDisk {
  readonly path: string;
  /** It differs whenever the content may. */
  readonly stamp: string;
  readonly changedAt: number;
}

/** A passage of a file, by its number. */
export interface Match {
  readonly id: number;
  readonly path: string;
  readonly passage: number;
}

/** Where a search may look. Both hold before anything is ranked. */
export interface Reach {
  readonly folders: readonly string[];
  allows?(path: string): boolean;
}

/**
 * The words of files and of their passages, in the tables that begin with `name`. It holds nothing that the files
 * could not give again. A long file may have several rows.
 */
export class FileIndex {
  constructor(
    readonly store: Store,
    readonly name: string,
  ) {}

  /** Each path at or under one, with its stamp. */
  stampsUnder(path: string): Map<string, string> {
    const rows = this.store.all<{ path: string; stamp: string }>(
      // "0" is the character after "/".
      `SELECT path, stamp FROM ${this.name}_files
       WHERE ${path ? "path = @path OR (path > @path || '/' AND path < @path || '0')" : "@path = ''"}`,
      { path },
    );
    return new Map(rows.map((row) => [row.path, row.stamp]));
  }

  /** Gives the row's id. With a problem, it stands for what could not be indexed. */
  addFile(folder: string, { path, stamp, changedAt }: FileOnDisk, problem: string | null = null): number {
    const sql = `INSERT INTO ${this.name}_files (path, folder, stamp, changed_at, problem) VALUES (?, ?, ?, ?, ?)`;
    return this.store.run(sql, path, folder, stamp, changedAt, problem).id;
  }

  addWords(id: number, whole: string, passages: readonly string[]): void {
    const { store, name } = this;
    store.run(`INSERT INTO ${name}_index (rowid, words) VALUES (CAST(? AS INTEGER), ?)`, id, wordsOf(whole));
    const sql = `INSERT INTO ${name}_passage_index (rowid, words) VALUES ((? << ${PASSAGE_BITS}) | ?, ?)`;
    for (const [number, passage] of passages.entries()) store.run(sql, id, number, wordsOf(passage));
  }

  idsOf(path: string): number[] {
    const sql = `SELECT id FROM ${this.name}_files WHERE path = ?`;
    return this.store.all<{ id: number }>(sql, path).map(({ id }) => id);
  }

  removeRow(id: number): void {
    const { store, name } = this;
    store.run(`DELETE FROM ${name}_files WHERE id = ?`, id);
    store.run(`DELETE FROM ${name}_index WHERE rowid = CAST(? AS INTEGER)`, id);
    for (const table of ["passage_index", "vectors"])
      store.run(`DELETE FROM ${name}_${table} WHERE ${ITS_PASSAGES}`, { id });
  }

  clear(): Promise<void> {
    return this.store.writeAside([
      ...["files", "vectors"].map((table) => `DELETE FROM ${this.name}_${table}`),
      ...this.wordTables.map((table) => `INSERT INTO ${table} (${table}) VALUES ('delete-all')`),
    ]);
  }

  async dropDeletedWords(signal?: AbortSignal): Promise<void> {
    for (const table of this.wordTables) await dropDeletedWords(this.store, table, signal);
  }

  /** Best first, by the score of the whole file plus that of a passage. Each file gives its best few. */
  search({ folders, allows }: Reach, terms: readonly string[], perFile = 1): (Match & { score: number })[] {
    if (terms.length === 0) return [];
    const { store, name } = this;
    const query = anyOf(terms);
    const best = (limit: number) =>
      store.all<{ id: number; path: string; score: number }>(
        `SELECT id, path, -bm25(${name}_index) AS score
         FROM ${name}_index CROSS JOIN ${name}_files ON id = ${name}_index.rowid
         WHERE ${name}_index MATCH ? AND folder IN (SELECT value FROM json_each(?))
         ORDER BY score DESC, changed_at DESC LIMIT ?`,
        query,
        JSON.stringify(folders),
        limit,
      );
    const first = best(CANDIDATES);
    const isCrowdedOut = first.length === CANDIDATES && first.some(({ path }) => allows?.(path) === false);
    const files: typeof first = [];
    for (const file of isCrowdedOut ? best(-1) : first)
      if (files.length < CANDIDATES && allows?.(file.path) !== false) files.push(file);
    if (files.length === 0) return [];

    const passages = new Map(files.map(({ id }) => [id, [] as { passage: number; score: number }[]]));
    for (const { file, ...passage } of store.all<{ file: number; passage: number; score: number }>(
      `SELECT rowid >> ${PASSAGE_BITS} AS file, rowid % (1 << ${PASSAGE_BITS}) AS passage,
              -bm25(${name}_passage_index) AS score
       FROM ${name}_passage_index WHERE ${name}_passage_index MATCH ? AND file IN (SELECT value FROM json_each(?))
       ORDER BY score DESC, passage`,
      query,
      JSON.stringify([...passages.keys()]),
    ))
      passages.get(file)?.push(passage);

    return files
      .flatMap((file) => {
        const [top = { passage: 0, score: 0 }, ...others] = passages.get(file.id) ?? [];
        return [top, ...others.slice(0, perFile - 1)].map(({ passage, score }) => ({
          ...file,
          passage,
          score: file.score + score,
        }));
      })
      .sort((a, b) => b.score - a.score);
  }

  /** How many of these terms a passage has. */
  termsIn({ id, passage }: Match, terms: readonly string[]): number {
    const table = `${this.name}_passage_index`;
    const sql = `SELECT 1 FROM ${table} WHERE ${table} MATCH ? AND rowid = (? << ${PASSAGE_BITS}) | ?`;
    return terms.filter((term) => this.store.get(sql, phraseOf(term), id, passage)).length;
  }

  hasAny(folders: readonly string[]): boolean {
    const sql = `SELECT 1 FROM ${this.name}_files WHERE folder = ?`;
    return folders.some((folder) => this.store.get(sql, folder));
  }

  unreadable(): { path: string; folder: string; problem: string }[] {
    return this.store.all(
      `SELECT path, folder, problem FROM ${this.name}_files WHERE problem IS NOT NULL ORDER BY path`,
    );
  }

  private get wordTables(): string[] {
    return [`${this.name}_index`, `${this.name}_passage_index`];
  }
}

/** FTS5 keeps the words of deleted rows until their segment is rewritten. This does so a little at a time. */
export async function dropDeletedWords(store: Store, table: string, signal?: AbortSignal): Promise<void> {
  const changes = (): number => store.one<{ count: number }>("SELECT total_changes() AS count").count;
  const merge = (pages: number): Promise<boolean> =>
    store.write(() => {
      const before = changes();
      store.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', CAST(? AS INTEGER))`, pages);
      return changes() - before > 1;
    });

  // A negative number begins a merge of all segments, and a positive one goes on with it.
  let hasMerged = await merge(-MERGED_PAGES);
  while (hasMerged && !signal?.aborted) hasMerged = await merge(MERGED_PAGES);
}

/** Joins rankings whose scores cannot be compared, by their places alone. Of matches with one key, the best placed stays. */
export function fused(keyOf: (match: Match) => string, ...rankings: readonly (readonly Match[])[]): Match[] {
  const places = rankings.flatMap((ranking) => ranking.map((match, place) => ({ match, place })));
  const totals = new Map<string, { match: Match; score: number }>();
  for (const { match, place } of places.sort((a, b) => a.place - b.place)) {
    const total = totals.get(keyOf(match)) ?? { match, score: 0 };
    totals.set(keyOf(match), { ...total, score: total.score + 1 / (DAMPING + place) });
  }
  return [...totals.values()].sort((a, b) => b.score - a.score).map(({ match }) => match);
}

function wordsOf(text: string): string {
  return indexable([text, ...dateWordsOf(text)].join(" "));
}
