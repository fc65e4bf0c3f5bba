import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import type { Clock } from "../clock.ts";
import { codeOf, Refusal } from "../errors.ts";
import { isDamage, REPAIR_ADVICE } from "./damage.ts";
import { MIGRATIONS } from "./migrations/index.ts";
import { Store } from "./store.ts";

/** Its name in the home. */
export const DATABASE = "foyer.db";

const MAX_IDLE_LOG_BYTES = 16 * 1024 * 1024;

/** Opens the database for this process alone, and brings it up to this release's format. */
export function openStore(path: string, clock: Clock, migrations: readonly string[] = MIGRATIONS): Store {
  const lock = takeLock(path);
  let db: Database | undefined;
  try {
    if (existsSync(restoringMarkOf(path))) {
      throw new Refusal(
        `A restore into ${dirname(path)} was cut short. Run \`foyer restore FILE --replace\` again.`,
      );
    }
    const version = formatOf(path);
    if (version > migrations.length) {
      throw new Refusal(
        `${path} was written by a newer Foyer (format ${version}; this one reads up to ${migrations.length}). ` +
          "It was left untouched. Upgrade Foyer.",
      );
    }
    db = new Sqlite(path);
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    db.pragma("foreign_keys = ON");
    db.pragma("secure_delete = ON");
    // The log grows for as long as a backup is reading, and would otherwise stay that large.
    db.pragma(`journal_size_limit = ${MAX_IDLE_LOG_BYTES}`);
    migrate(db, version, migrations);
    return new Store(db, clock, () => lock.close());
  } catch (error) {
    db?.close();
    lock.close();
    if (!isDamage(error)) throw error;
    throw new Refusal(`${path} is damaged or is no database. ${REPAIR_ADVICE}`);
  }
}

/** The copies that were taken before migrations and repairs. */
export function backupsOf(path: string): string[] {
  return readdirSync(dirname(path))
    .filter((name) => /^(.*)\.(format-\d+|damaged-\w+)\.bak$/.exec(name)?.[1] === basename(path))
    .map((name) => join(dirname(path), name));
}

/** This file exists while a restore swaps the home's files, so that a mix of old and new is never run. */
export function restoringMarkOf(path: string): string {
  return `${path}.restoring`;
}

/** SQLite's file lock is the system's, so it ends with the process, however that ends. */
export function takeLock(path: string): Database {
  const lock = new Sqlite(`${path}.lock`, { timeout: 0 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    throw new Refusal(
      `Another Foyer is already using ${path}. Stop it, or give this one its own FOYER_HOME.`,
    );
  }
}

/** Read-only, since closing a writable connection would fold the log into a file that may not be ours. */
export function formatOf(path: string): number {
  if (!existsSync(path)) return 0;
  const db = new Sqlite(path, { readonly: true });
  try {
    return Number(db.pragma("user_version", { simple: true }));
  } finally {
    db.close();
  }
}

function migrate(db: Database, version: number, migrations: readonly string[]): void {
  if (version > 0 && version < migrations.length) {
    const copy = `${db.name}.format-${version}.bak`;
    rmSync(copy, { force: true });
    db.prepare("VACUUM INTO ?").run(copy);
  }
  const applyEach = (): void => {
    for (const [offset, sql] of migrations.slice(version).entries()) {
      db.transaction(() => {
        db.exec(sql);
        db.pragma(`user_version = ${version + offset + 1}`);
      })();
    }
  };
  // A new file is made in one commit, and so with one wait for the disk.
  if (version === 0) db.transaction(applyEach)();
  else applyEach();
}
