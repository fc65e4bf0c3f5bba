import type { OpenFetch } from "../../core/agents/models/transport.ts";
import { backoffMs, Deadline, lifetime, sleep } from "../../core/async.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Store } from "../../core/store/store.ts";
import { shorten } from "../../core/text.ts";
import type { Payer } from "../../core/turns/usage.ts";
import {
  type EmbeddingMeter,
  type EmbeddingSettings,
  embed,
  payerOf,
  type Text,
  TextRefused,
} from "./embeddings.ts";
import { type Match, PASSAGE_BITS } from "./memory-index.ts";

/** Someone is waiting for an answer. */
const QUERY_TIMEOUT_MS = 3 * SECOND_MS;
const BATCH_TIMEOUT_MS = 2 * MINUTE_MS;
/** After a failure, queries leave the endpoint alone for this long, so that no answer waits for it again. */
const REST_MS = MINUTE_MS;
/** The most texts that Qwen takes in a request, which is the least of any provider that we know. */
const BATCH_SIZE = 10;
const FILES_AT_ONCE = 32;
const MAX_NAMED = 10;
const MAX_QUERY_LENGTH = 1000;

export interface SemanticSearchDeps {
  readonly store: Store;
  readonly clock: Clock;
  readonly openFetch: OpenFetch;
  readonly meter: EmbeddingMeter;
  settings(): EmbeddingSettings | undefined;
  passagesAt(path: string): string[];
}

/** Search by meaning, where an embeddings endpoint is configured. Nothing else depends on its being up. */
export class SemanticSearch {
  private readonly life = lifetime();
  private readonly vectors: Vectors;
  private failure:
    | { readonly settings: EmbeddingSettings; readonly cause: string; readonly at: number }
    | undefined;
  /** By path. They are not stored, since the next start tries them again. */
  private readonly refused = new Map<string, IndexedFile>();
  private hasRetried = false;
  private catchingUp: Promise<void> | undefined;
  private connection:
    | { readonly proxy: string | undefined; readonly fetch: Promise<typeof fetch> }
    | undefined;

  constructor(private readonly deps: SemanticSearchDeps) {
    this.vectors = new Vectors(deps.store);
  }

  get problem(): string | undefined {
    const { failure } = this;
    if (!failure || failure.settings !== this.deps.settings()) return undefined;
    return `Memory is searched by keywords alone, since embeddings are failing. ${failure.cause}`;
  }

  /** Names the files that the endpoint will not take. */
  get refusals(): string | undefined {
    const model = this.deps.settings()?.model;
    const files = [...this.refused.values()].filter((file) => model && this.vectors.wasTried(file, model));
    if (files.length === 0) return undefined;
    const paths = files.slice(0, MAX_NAMED).map(({ path }) => `workspaces/${path}`);
    if (files.length > MAX_NAMED) paths.push(`and ${files.length - MAX_NAMED} more`);
    return `The embeddings endpoint refuses a passage of these files, so only keywords find them: ${paths.join(", ")}. Edit them, or choose another embeddings.model.`;
  }

  /** Nothing when there is no endpoint, or it is down, or a budget is spent. */
  async search(folders: readonly string[], query: string, payer: Payer): Promise<Match[]> {
    const settings = this.deps.settings();
    const isResting = this.problem && this.deps.clock.now() - (this.failure?.at ?? 0) < REST_MS;
    if (!settings || isResting || !query.trim() || this.deps.meter.isSpent(payer)) return [];
    try {
      const [vector] = await this.embed(
        [{ text: shorten(query, MAX_QUERY_LENGTH), payer }],
        settings,
        QUERY_TIMEOUT_MS,
      );
      return vector
        ? await this.vectors.nearest(folders, settings.model, vector, settings.minSimilarity)
        : [];
    } catch (error) {
      this.fail(settings, error);
      return [];
    }
  }

  /** Has the files that lack vectors embedded in the background. */
  wake(): void {
    if (!this.deps.settings() || this.life.signal.aborted) return;
    this.catchingUp ??= this.catchUp().finally(() => {
      this.catchingUp = undefined;
    });
  }

  async stop(): Promise<void> {
    this.life.abort();
    await this.catchingUp;
  }

  private async catchUp(): Promise<void> {
    const { signal } = this.life;
    let failures = 0;
    for (let settings = this.deps.settings(); settings && !signal.aborted; settings = this.deps.settings()) {
      try {
        if (!this.hasRetried) await this.deps.store.write(() => this.vectors.retryEmpty());
        this.hasRetried = true;
        const files = this.vectors.lacking(settings.model, FILES_AT_ONCE);
        if (files.length === 0) return;
        await this.embedFiles(files, settings);
        failures = 0;
      } catch (error) {
        this.fail(settings, error);
        await sleep(this.deps.clock, backoffMs(++failures), signal);
      }
    }
  }

  /** A file that the endpoint refuses is left to the keywords, so that it holds up no other. */
  private async embedFiles(files: readonly IndexedFile[], settings: EmbeddingSettings): Promise<void> {
    const passages = files.map(({ path }) =>
      this.deps.passagesAt(path).map((text) => ({ text, payer: payerOf(path) })),
    );
    const texts = passages.flat();
    const answers: (Uint8Array | undefined)[] = [];
    for (let start = 0; start < texts.length; start += BATCH_SIZE)
      answers.push(...(await this.embedBatch(texts.slice(start, start + BATCH_SIZE), settings)));

    await this.deps.store.write(() => {
      for (const [index, file] of files.entries()) {
        const vectors = answers.splice(0, passages[index]?.length);
        const isWhole = vectors.every((vector) => vector !== undefined);
        this.vectors.put(file, settings.model, isWhole ? vectors : []);
        if (isWhole) this.refused.delete(file.path);
        else this.refused.set(file.path, file);
      }
    });
  }

  /** A batch that is refused is halved, so only a text that is refused alone goes without a vector. */
  private async embedBatch(
    texts: readonly Text[],
    settings: EmbeddingSettings,
  ): Promise<(Uint8Array | undefined)[]> {
    try {
      return await this.embed(texts, settings, BATCH_TIMEOUT_MS);
    } catch (error) {
      if (!(error instanceof TextRefused)) throw error;
    }
    if (texts.length === 1) {
      // If it refuses this too, the fault is not the text's.
      await this.embed([{ text: "test", payer: {} }], settings, BATCH_TIMEOUT_MS);
      return [undefined];
    }
    const half = Math.ceil(texts.length / 2);
    const first = await this.embedBatch(texts.slice(0, half), settings);
    return [...first, ...(await this.embedBatch(texts.slice(half), settings))];
  }

  private async embed(
    texts: readonly Text[],
    settings: EmbeddingSettings,
    timeoutMs: number,
  ): Promise<Uint8Array[]> {
    const { clock, openFetch } = this.deps;
    const { proxy } = settings;
    if (!this.connection || this.connection.proxy !== proxy)
      this.connection = { proxy, fetch: openFetch(proxy) };

    const deadline = new Deadline(clock, timeoutMs, this.life.signal);
    try {
      const input = texts.map(({ text }) => text);
      const { vectors, tokens } = await embed(input, settings, await this.connection.fetch, deadline.signal);
      this.failure = undefined;
      await this.deps.meter.charge(texts, tokens);
      return vectors;
    } catch (error) {
      if (deadline.isOver) throw new Error(`It gave no answer in ${timeoutMs / SECOND_MS} seconds.`);
      throw error instanceof TypeError ? new Error("It cannot be reached. Check embeddings.baseUrl.") : error;
    } finally {
      deadline.clear();
    }
  }

  private fail(settings: EmbeddingSettings, error: unknown): void {
    this.failure = { settings, cause: messageOf(error), at: this.deps.clock.now() };
  }
}

const CANDIDATES = 50;
const ITS_PASSAGES = `memory_vectors.id >= memory_files.id << ${PASSAGE_BITS}
                      AND memory_vectors.id < (memory_files.id + 1) << ${PASSAGE_BITS}`;

export interface IndexedFile {
  readonly id: number;
  readonly path: string;
  readonly stamp: string;
}

/** The vector of each passage. Those of different models cannot be compared, so each file names its model. */
export class Vectors {
  private isLoaded = false;

  constructor(private readonly store: Store) {}

  /** Files that have no vectors of this model yet. */
  lacking(model: string, limit: number): IndexedFile[] {
    return this.store.all(
      "SELECT id, path, stamp FROM memory_files WHERE embedded_with != ? AND problem IS NULL LIMIT ?",
      model,
      limit,
    );
  }

  /** Marks the files that got no vector, so that they are tried again. */
  retryEmpty(): void {
    this.store.run(
      `UPDATE memory_files SET embedded_with = ''
       WHERE embedded_with != '' AND NOT EXISTS (SELECT 1 FROM memory_vectors WHERE ${ITS_PASSAGES})`,
    );
  }

  /** Whether the file is still as it was when this model was given it. */
  wasTried({ path, stamp }: IndexedFile, model: string): boolean {
    const sql = "SELECT 1 FROM memory_files WHERE path = ? AND stamp = ? AND embedded_with = ?";
    return this.store.get(sql, path, stamp, model) !== undefined;
  }

  /** Does nothing for a file that has changed since. */
  put({ id, path, stamp }: IndexedFile, model: string, vectors: readonly Uint8Array[]): void {
    const sql = "UPDATE memory_files SET embedded_with = ? WHERE id = ? AND path = ? AND stamp = ?";
    if (this.store.run(sql, model, id, path, stamp).changes === 0) return;
    this.store.run(
      `DELETE FROM memory_vectors WHERE id >= @id << ${PASSAGE_BITS} AND id < (@id + 1) << ${PASSAGE_BITS}`,
      { id },
    );
    for (const [number, vector] of vectors.entries()) {
      this.store.run(
        `INSERT OR REPLACE INTO memory_vectors VALUES ((? << ${PASSAGE_BITS}) | ?, ?)`,
        id,
        number,
        vector,
      );
    }
  }

  /** The files whose nearest passage is at least this similar, the nearest first. */
  async nearest(
    folders: readonly string[],
    model: string,
    to: Uint8Array,
    minSimilarity: number,
  ): Promise<Match[]> {
    if (!this.isLoaded) this.store.loadExtension((await import("sqlite-vec")).getLoadablePath());
    this.isLoaded = true;
    // Beside min(), SQLite takes the other columns from the row that has the minimum.
    return this.store.all(
      `SELECT path, memory_vectors.id % (1 << ${PASSAGE_BITS}) AS passage, min(vec_distance_cosine(vector, @to)) AS distance
       FROM memory_files CROSS JOIN memory_vectors ON ${ITS_PASSAGES}
       WHERE folder IN (SELECT value FROM json_each(@folders)) AND embedded_with = @model AND length(vector) = length(@to)
       GROUP BY memory_files.id HAVING distance <= @maxDistance ORDER BY distance LIMIT ${CANDIDATES}`,
      { folders: JSON.stringify(folders), model, to, maxDistance: 1 - minSimilarity },
    );
  }
}
