/** What is done to a database from outside the gateway. None of it migrates, so it works on every format. */
import Sqlite, { type Database } from "better-sqlite3";
import { messageOf } from "../../../runtime/core/errors.ts";
import { isDamage, TORN_STEPS } from "../../../runtime/core/store/damage.ts";

/** One read transaction, which holds up no writer. The copy has nothing of deleted rows in it. */
export function snapshot(path: string, copy: string): void {
  using(path, { readonly: true }, (db) => db.prepare("VACUUM INTO ?").run(copy));
}

/** What SQLite's check finds wrong with a database, if anything. */
export function damageIn(path: string, options: Sqlite.Options = {}): string | undefined {
  try {
    const verdict = using(path, options, (db) => String(db.pragma("integrity_check(1)", { simple: true })));
    return verdict === "ok" ? undefined : verdict.replace(/\s+/g, " ");
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw error;
  }
}

/** Also what that check cannot see. It changes nothing. */
export function anyDamageIn(path: string): boolean {
  const hasTornStep = (db: Database): boolean =>
    db.pragma("user_version", { simple: true }) !== 0 &&
    db.prepare(`SELECT 1 FROM ${TORN_STEPS}`).get() !== undefined;
  return damageIn(path, { readonly: true }) !== undefined || using(path, { readonly: true }, hasTornStep);
}

/** Undo records are the only rows that name a folder by its whole path. */
export function relocate(path: string, from: string, to: string): void {
  using(path, {}, (db) => {
    if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'changes'").get()) return;
    db.prepare(
      "UPDATE changes SET root = @to || substr(root, length(@from) + 1) WHERE instr(root, @from || '/') = 1",
    ).run({ from, to });
  });
}

function using<T>(path: string, options: Sqlite.Options, work: (db: Database) => T): T {
  const db = new Sqlite(path, { ...options, fileMustExist: true });
  try {
    return work(db);
  } finally {
    db.close();
  }
}
