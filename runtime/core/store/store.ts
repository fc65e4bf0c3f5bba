import { EventEmitter } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Database, Statement } from "better-sqlite3";
import { retry } from "../async.ts";
import { type Clock, SECOND_MS } from "../clock.ts";
import { codeOf, messageOf } from "../errors.ts";
import { emptyDamagedIndexes, isDamage, REPAIR_ADVICE } from "./damage.ts";
import { type Parameter, SideConnection } from "./side-connection.ts";

export interface WriteOptions {
  /**
   * False for a write that is simply made again if it is lost. It then outlasts a crash at once, but a power cut only
   * after the next write that does wait for the disk.
   */
  readonly waitsForDisk?: boolean;
}

interface PendingWrite extends WriteOptions {
  run(): void;
  succeed(): void;
  fail(error: unknown): void;
}

interface Prepared {
  readonly statement: Statement<Parameter[], unknown[]>;
  readonly columns: readonly string[];
}

const LULL_MS = 10;
const MAX_YIELD_MS = 50;
const RETRY_MS = 5 * SECOND_MS;
/** On a full disk a small write may succeed after a larger one failed, so one success does not clear the fault. */
const FAULT_STANDS_MS = 30 * SECOND_MS;

/** A write failed because of the disk. The same write may succeed later. */
export class StorageError extends Error {}

/** For `retry`. */
export function whileDiskFails(error: unknown): number | undefined {
  return error instanceof StorageError ? RETRY_MS : undefined;
}

/** The one SQLite file. It knows no table: each part of the runtime brings its own SQL. */
export class Store extends EventEmitter<{ committing: []; committed: []; damaged: [] }> {
  private fault: { readonly text: string; readonly at: number; isFollowedBySuccess?: boolean } | undefined;
  private readonly statements = new Map<string, Prepared>();
  private readonly atomically: (work: () => void) => void;
  private pending: PendingWrite[] = [];
  private effects: (() => void)[] = [];
  private lastAskedAt = 0;
  /** While it is set, writes wait. */
  private hold: Promise<unknown> | undefined;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly unlock: () => void,
  ) {
    super();
    this.setMaxListeners(0);
    this.atomically = db.transaction((work: () => void) => work());
  }

  /** Why the last commit failed, until one has succeeded and none has failed for a while. */
  get problem(): string | undefined {
    const { fault } = this;
    const isOver = fault?.isFollowedBySuccess && this.clock.now() - fault.at >= FAULT_STANDS_MS;
    return isOver ? undefined : fault?.text;
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.query(sql, ({ statement, columns }) => {
      const values = statement.get(...parameters);
      return values && (rowOf(columns, values) as Row);
    });
  }

  /** For a query that always has a row, such as a sum or a look-up by a foreign key. */
  one<Row>(sql: string, ...parameters: Parameter[]): Row {
    const row = this.get<Row>(sql, ...parameters);
    if (row === undefined) throw new Error(`No row for: ${sql}`);
    return row;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.query(sql, ({ statement, columns }) =>
      statement.all(...parameters).map((values) => rowOf(columns, values) as Row),
    );
  }

  /** Changes rows, inside `write` or `persist`. */
  run(sql: string, ...parameters: Parameter[]): { id: number; changes: number } {
    if (!this.db.inTransaction) throw new Error(`A change outside a write: ${sql}`);
    const { lastInsertRowid, changes } = this.query(sql, ({ statement }) => statement.run(...parameters));
    return { id: Number(lastInsertRowid), changes };
  }

  /**
   * Runs `work` whole or not at all, and resolves once it is on disk.
   * Writes that arrive together share one commit, and so one wait for the disk.
   */
  write<T>(work: () => T, { waitsForDisk = true }: WriteOptions = {}): Promise<T> {
    this.lastAskedAt = performance.now();
    return new Promise((resolve, reject) => {
      let result: T;
      const run = (): void => {
        result = work();
      };
      this.pending.push({ run, waitsForDisk, succeed: () => resolve(result), fail: reject });
      if (this.pending.length === 1) setImmediate(() => this.commit());
    });
  }

  /** Like `write`, but retries while the disk is full. For results that would be costly to produce again. */
  persist<T>(work: () => T, signal: AbortSignal, options?: WriteOptions): Promise<T> {
    return retry(this.clock, signal, () => this.write(work, options), whileDiskFails);
  }

  /** Like `persist`, for one of a long series of writes. It lets a burst of others, such as a turn's, pass first. */
  async persistInLull<T>(work: () => T, signal: AbortSignal): Promise<T> {
    const latest = performance.now() + MAX_YIELD_MS;
    while (performance.now() < Math.min(this.lastAskedAt + LULL_MS, latest)) await delay(LULL_MS / 2);
    const { lastAskedAt } = this;
    const written = this.persist(work, signal);
    // The series does not wait for itself.
    this.lastAskedAt = lastAskedAt;
    return written;
  }

  /** For reading that takes long. The process goes on meanwhile. */
  async aside<T>(work: (side: SideConnection) => Promise<T>): Promise<T> {
    const side = new SideConnection(this.path);
    try {
      return await work(side);
    } catch (error) {
      if (isDamage(error)) this.emit("damaged");
      throw error;
    } finally {
      await side.close();
    }
  }

  /** A write that takes long to make, such as emptying a table. Other writes wait meanwhile, and reads do not. */
  async writeAside(statements: readonly string[]): Promise<void> {
    await this.aside((side) => this.holdingWrites(() => side.transact(statements))).catch(
      (error: unknown) => {
        throw isStorageFault(error) ? new StorageError(describeStorageFault(error)) : error;
      },
    );
  }

  /** A write that takes long to work out. Others wait from the start of `plan`, so that it misses nothing. `plan` must not write. */
  async writePlanned<Plan>(plan: () => Promise<Plan>, work: (plan: Plan) => void): Promise<void> {
    const { written } = await this.holdingWrites(async () => {
      const planned = await plan();
      const others = this.pending.splice(0);
      const written = this.write(() => work(planned));
      this.pending.push(...others);
      return { written };
    });
    await written;
  }

  /** Runs `effect` once the current write is on disk, and never if that write fails. */
  afterCommit(effect: () => void): void {
    this.effects.push(effect);
  }

  loadExtension(path: string): void {
    this.db.loadExtension(path);
  }

  get path(): string {
    return this.db.name;
  }

  /** Folds the log into the database, so that the next commit writes over it and takes no more of the disk. */
  reuseLog(): void {
    try {
      this.db.pragma("wal_checkpoint(PASSIVE)");
    } catch (error) {
      // Nothing is lost, and the next commit reports the fault if it lasts.
      if (!isStorageFault(error)) throw error;
    }
  }

  /** The log holds earlier versions of pages, and with them what has been deleted. It waits for no reader. */
  emptyLog(): void {
    const busyTimeout = this.db.pragma("busy_timeout", { simple: true });
    this.db.pragma("busy_timeout = 0");
    try {
      this.db.pragma("wal_checkpoint(TRUNCATE)");
    } finally {
      this.db.pragma(`busy_timeout = ${busyTimeout}`);
    }
  }

  /** Writes the file anew, so that no byte of a deleted row is left in it. Writes wait meanwhile, and reads do not. */
  async rewrite(): Promise<void> {
    let isBlocked: boolean;
    try {
      isBlocked = await this.aside((side) =>
        this.holdingWrites(async () => {
          await side.all("VACUUM");
          const [checkpoint] = await side.all<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)");
          return checkpoint?.busy !== 0;
        }),
      );
    } catch (error) {
      if (isDamage(error)) throw new StorageError(describeStorageFault(error));
      throw new StorageError(
        `The database could not be rewritten (${messageOf(error)}). That takes free space of twice its size. Try again.`,
      );
    }
    if (isBlocked)
      throw new StorageError(
        "A backup or another program is reading the database. Try again when it is done.",
      );
  }

  /** Empties each search index that is damaged, and gives whether there was one. It throws if more is damaged. */
  repairSearchIndexes(): boolean {
    const wasDamaged = emptyDamagedIndexes(this.db);
    if (wasDamaged) this.query("VACUUM", ({ statement }) => statement.run());
    return wasDamaged;
  }

  close(): void {
    this.hold = undefined;
    this.commit();
    this.db.close();
    this.unlock();
  }

  private async holdingWrites<T>(work: () => Promise<T>): Promise<T> {
    while (this.hold) await this.hold;
    this.commit();
    const done = work().finally(() => {
      this.hold = undefined;
      setImmediate(() => this.commit());
    });
    this.hold = done.catch(() => {});
    return done;
  }

  private commit(): void {
    if (this.pending.length === 0 || this.hold) return;
    this.emit("committing");
    const writes = this.pending;
    this.pending = [];
    const waitsForDisk = writes.some((write) => write.waitsForDisk);

    try {
      if (!waitsForDisk) this.db.exec("PRAGMA synchronous = NORMAL");
      const changesBefore = this.fault ? this.totalChanges() : 0;
      this.atomically(() => {
        for (const write of writes) this.apply(write, writes.length === 1);
      });
      if (this.fault && this.totalChanges() > changesBefore) this.fault.isFollowedBySuccess = true;
    } catch (error) {
      this.effects = [];
      this.fault = { text: describeStorageFault(error), at: this.clock.now() };
      for (const write of writes) write.fail(new StorageError(this.fault.text));
      return;
    } finally {
      if (!waitsForDisk) this.db.exec("PRAGMA synchronous = FULL");
    }

    this.afterCommit(() => this.emit("committed"));
    for (const effect of this.effects.splice(0)) queueMicrotask(effect);
    for (const write of writes) write.succeed();
  }

  /** A write that throws is undone alone. A fault of the disk fails the whole commit. */
  private apply(write: PendingWrite, isAlone: boolean): void {
    const effectsBefore = this.effects.length;
    try {
      // A savepoint copies every page that changes, into a temporary file once there are more than sixteen.
      if (isAlone) write.run();
      else this.atomically(write.run);
    } catch (error) {
      if (isStorageFault(error)) throw error;
      if (isAlone) this.db.exec("ROLLBACK; BEGIN");
      this.effects.length = effectsBefore;
      write.fail(error);
    }
  }

  private totalChanges(): number {
    return this.one<{ count: number }>("SELECT total_changes() AS count").count;
  }

  private query<T>(sql: string, use: (prepared: Prepared) => T): T {
    try {
      return use(this.statements.get(sql) ?? this.prepare(sql));
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.emit("damaged");
      throw Object.assign(new Error("The database is damaged, which `foyer repair` mends"), {
        code: codeOf(error),
      });
    }
  }

  private prepare(sql: string): Prepared {
    const statement = this.db.prepare<Parameter[], unknown[]>(sql);
    const columns = statement.reader
      ? statement
          .raw()
          .columns()
          .map(({ name }) => name)
      : [];
    this.statements.set(sql, { statement, columns });
    return { statement, columns };
  }
}

/** The driver would make each column's name anew for every row, which takes longer than most queries. */
function rowOf(columns: readonly string[], values: readonly unknown[]): object {
  const row: Record<string, unknown> = {};
  columns.forEach((name, index) => {
    row[name] = values[index];
  });
  return row;
}

function isStorageFault(error: unknown): boolean {
  return /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|NOMEM|CORRUPT)/.test(codeOf(error) ?? "");
}

function describeStorageFault(error: unknown): string {
  if (isDamage(error)) return `The database is damaged, so something could not be saved. ${REPAIR_ADVICE}`;
  return codeOf(error) === "SQLITE_FULL"
    ? "The disk is full, so Foyer takes no messages. Free some space; it goes on by itself."
    : `The database cannot be written (${messageOf(error)}), so Foyer takes no messages. Check the disk.`;
}
