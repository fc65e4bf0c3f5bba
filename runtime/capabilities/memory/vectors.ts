import type { Store } from "../../core/store/store.ts";
import { type Match, PASSAGE_BITS } from "./memory-index.ts";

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

  /** Has the files that were left without any vector count as lacking again. */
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
