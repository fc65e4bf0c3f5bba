import { type Clock, DAY_MS } from "../clock.ts";
import type { Store } from "../store/store.ts";
import { LIST } from "./person-query.ts";
import type { RemovalDeps } from "./removal.ts";

/** For how many days each kind of thing is kept. Infinity is for ever. */
export interface RetentionSettings {
  /** What was said and sent: messages with their attachments, and transcripts. */
  readonly messageDays: number;
  /** The files of attachments alone. */
  readonly attachmentDays: number;
  /** Undo records, and the copies of the database from before upgrades. */
  readonly undoDays: number;
  /** The files in `results/`. */
  readonly resultDays: number;
  /** What was delivered, what schedules did, and receipts. */
  readonly historyDays: number;
  /** The audit log, and decided approvals. */
  readonly auditDays: number;
  readonly usageDays: number;
}

export interface SweepDeps extends RemovalDeps {
  readonly clock: Clock;
}

export const BATCH = 200;

/** The turns that are open or waiting, each with the turn that it continues. */
export const UNFINISHED = `(
  SELECT id FROM turns INDEXED BY turns_open WHERE ended_at IS NULL
  UNION ALL SELECT coalesce(origin_id, id) FROM turns INDEXED BY turns_open WHERE ended_at IS NULL
  UNION ALL SELECT coalesce(origin_id, turns.id) FROM waits CROSS JOIN turns ON turns.id = turn_id
            WHERE waits.state = 'pending')`;

/** Rows of one table. Its conditions can name each cutoff, as in `at < @audit`. */
export interface Selection {
  readonly table: string;
  readonly where: string;
  readonly key?: string;
  /** How many rows one write looks at. */
  readonly batch?: number;
}

type Cutoffs = Readonly<
  Record<"message" | "attachment" | "undo" | "result" | "history" | "audit" | "usage", number>
>;

/** One pass over the store, in writes so small that a message which arrives meanwhile hardly waits. */
export class Sweep {
  readonly store: Store;
  /** The cutoffs. Anything older is removed. */
  readonly before: Cutoffs;

  constructor(
    readonly deps: SweepDeps,
    settings: RetentionSettings,
    readonly signal: AbortSignal,
  ) {
    this.store = deps.repos.store;
    const now = deps.clock.now();
    const ago = (days: number): number => now - days * DAY_MS;
    this.before = {
      message: ago(settings.messageDays),
      attachment: ago(settings.attachmentDays),
      undo: ago(settings.undoDays),
      // A result's file is found by its audit row.
      result: ago(Math.min(settings.resultDays, settings.auditDays)),
      history: ago(settings.historyDays),
      audit: ago(settings.auditDays),
      usage: ago(settings.usageDays),
    };
  }

  /** Each batch is a write of its own, and gives the key after which the next begins, if there is one. */
  async inBatches<Key>(first: Key, batchAfter: (key: Key) => Key | undefined): Promise<void> {
    let next: Key | undefined = first;
    while (next !== undefined && !this.signal.aborted) {
      const after: Key = next;
      next = await this.store.persist(() => batchAfter(after), this.signal);
    }
  }

  /** Hands the keys of the rows to `take`, batch by batch, as JSON for `LIST`. It is called inside the write. */
  each(
    { table, where, key = "rowid", batch = BATCH }: Selection,
    take: (list: string) => void,
  ): Promise<void> {
    // Rows that are kept count towards a batch too, so that no write scans many rows.
    const sql = `SELECT ${key} AS key, iif(${where}, 1, 0) AS isDue
                 FROM ${table} WHERE ${key} > @after ORDER BY ${key} LIMIT ${batch}`;
    return this.inBatches<number | string>(0, (after) => {
      const rows = this.store.all<{ key: number | string; isDue: 0 | 1 }>(sql, { ...this.before, after });
      const due = rows.filter(({ isDue }) => isDue);
      if (due.length > 0) take(JSON.stringify(due.map((row) => row.key)));
      return rows.at(-1)?.key;
    });
  }

  remove(selection: Selection): Promise<void> {
    const { table, key = "rowid" } = selection;
    return this.each(selection, (list) =>
      this.store.run(`DELETE FROM ${table} WHERE ${key} IN ${LIST}`, list),
    );
  }

  /** The condition that no row anywhere refers to a table's row. It asks the schema, so a new table counts too. */
  unreferenced(table: string): string {
    return this.store
      .all<{ child: string; name: string }>(
        `SELECT tables.name AS child, keys."from" AS name
         FROM pragma_table_list AS tables, pragma_foreign_key_list(tables.name) AS keys WHERE keys."table" = ?`,
        table,
      )
      .map(
        ({ child, name }) => `NOT EXISTS (SELECT 1 FROM ${child} AS child WHERE child.${name} = ${table}.id)`,
      )
      .join(" AND ");
  }
}
