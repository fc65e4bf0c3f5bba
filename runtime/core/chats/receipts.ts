import type { Clock } from "../clock.ts";
import type { Store } from "../store/store.ts";

/** The time up to which every event from a source has been received. */
export interface Coverage {
  /** Where the next catch-up begins, by the platform's clock. */
  readonly since: number;
  /** By this machine's clock. */
  readonly until: number;
}

/** The ids of received events. They are used to drop redeliveries and to know where a catch-up starts. */
export class Receipts {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** False when the key has been seen before. */
  issue(key: string): boolean {
    return (
      this.store.run("INSERT OR IGNORE INTO receipts (key, at) VALUES (?, ?)", key, this.clock.now())
        .changes > 0
    );
  }

  has(key: string): boolean {
    return this.store.get("SELECT 1 FROM receipts WHERE key = ?", key) !== undefined;
  }

  coverage(source: string): Coverage | undefined {
    return this.store.get("SELECT since, until FROM coverage WHERE source = ?", source);
  }

  cover(source: string, until: number, since: number = until): void {
    this.store.run(
      `INSERT INTO coverage (source, since, until) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET since = excluded.since, until = excluded.until`,
      source,
      since,
      until,
    );
  }
}
