import type { Repositories } from "../../core/repositories.ts";
import type { Turn } from "../../core/turns/turns.ts";

export interface VideoJob {
  readonly id: number;
  readonly turn: Turn;
  readonly seconds: number;
  /** The provider's status address. Null until it has accepted the job. */
  readonly url: string | null;
  readonly chargedAt: number;
}

/** Videos that were ordered. A row holds no prompt, and outlasts its job so that the same order is known again. */
export class VideoJobs {
  constructor(private readonly repos: Pick<Repositories, "store" | "turns">) {}

  add(turn: Turn, fingerprint: string, seconds: number, chargedAt: number): number {
    return this.repos.store.run(
      "INSERT INTO video_jobs (turn_id, fingerprint, seconds, charged_at) VALUES (?, ?, ?, ?)",
      turn.id,
      fingerprint,
      seconds,
      chargedAt,
    ).id;
  }

  has(fingerprint: string): boolean {
    return this.repos.store.get("SELECT 1 FROM video_jobs WHERE fingerprint = ?", fingerprint) !== undefined;
  }

  open(): VideoJob[] {
    const { store, turns } = this.repos;
    return store
      .all<Omit<VideoJob, "turn"> & { turnId: number }>(
        "SELECT id, turn_id AS turnId, seconds, url, charged_at AS chargedAt FROM video_jobs WHERE ended = 0",
      )
      .map(({ turnId, ...job }) => ({ ...job, turn: turns.get(turnId) }));
  }

  isOpen(id: number): boolean {
    return this.repos.store.get("SELECT 1 FROM video_jobs WHERE id = ? AND ended = 0", id) !== undefined;
  }

  markTaken(id: number, url: string): void {
    this.repos.store.run("UPDATE video_jobs SET url = ? WHERE id = ? AND ended = 0", url, id);
  }

  /** False when it was cancelled or erased meanwhile. */
  end(id: number): boolean {
    const sql = "UPDATE video_jobs SET ended = 1, url = NULL WHERE id = ? AND ended = 0";
    return this.repos.store.run(sql, id).changes > 0;
  }

  /** Nothing of the matching turns' videos is fetched or delivered any more. Gives their number. */
  cancel(matches: (turn: Turn) => boolean): number {
    return this.open().filter(({ id, turn }) => matches(turn) && this.end(id)).length;
  }

  /** For an order that the provider refused, which may therefore be made again. */
  remove(id: number): void {
    this.repos.store.run("DELETE FROM video_jobs WHERE id = ?", id);
  }
}
