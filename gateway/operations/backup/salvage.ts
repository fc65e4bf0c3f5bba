/** Makes a sound database out of all that is whole in a damaged one. */
import * as fs from "node:fs";
import Sqlite, { type Database, type Statement } from "better-sqlite3";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import { isDamage, isSearchIndex, TORN_STEPS } from "../../../runtime/core/store/damage.ts";
import { checkFormat } from "../../../runtime/core/store/open.ts";
import { grouped } from "../../../runtime/core/text.ts";
import { DATABASE_FORMAT, MIGRATIONS } from "../../../runtime/schema/index.ts";
import { type Cell, HEADER_BYTES, Pages, type Value } from "./pages.ts";
import { type Gap, type Row, reconcile } from "./reconcile.ts";

interface Column {
  readonly name: string;
  readonly type: string;
  readonly notnull: number;
  readonly dflt_value: string | null;
  readonly pk: number;
}

/** What each type of column can be stored as. */
const STORED_AS: Readonly<Record<string, readonly string[]>> = {
  INTEGER: ["bigint"],
  REAL: ["bigint", "number"],
  TEXT: ["string"],
  BLOB: ["object"],
};
const ALL_PAGES = 0x7fff_ffff;
const PAGE_COUNT_AT = 28;
const FORMAT_AT = 60;

/**
 * Copies a database with its log into one file, page by page, so with its damage. It may be in use.
 * A file whose header is lost, or that was cut short, is given a header that SQLite accepts.
 */
export async function copyPages(path: string, copy: string): Promise<void> {
  async function copyFrom(source: string): Promise<void> {
    const db = new Sqlite(source, { readonly: true });
    await db.backup(copy, { progress: () => ALL_PAGES }).finally(() => db.close());
    fs.chmodSync(copy, 0o600);
  }
  try {
    return await copyFrom(path);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }

  const patched = `${copy}.patched`;
  fs.copyFileSync(path, patched);
  if (fs.existsSync(`${path}-wal`)) fs.copyFileSync(`${path}-wal`, `${patched}-wal`);
  const header = headerOf(patched);
  if (!header.toString("latin1").startsWith("SQLite format 3\0")) blankHeader().copy(header);
  // Without a count, SQLite goes by the size of the file.
  header.writeUInt32BE(0, PAGE_COUNT_AT);
  fs.writeFileSync(patched, header, { flag: "r+" });
  await copyFrom(patched);
  for (const ending of ["", "-wal", "-shm"]) fs.rmSync(patched + ending, { force: true });
}

/**
 * Writes a new database at `into` from what `copyPages` made, in the same format, and tells what it lacks.
 * Search indexes are left empty, and Foyer fills them when it starts.
 */
export function salvage(copy: string, into: string): string[] {
  const descriptor = fs.openSync(copy, "r");
  const db = new Sqlite(into);
  try {
    fs.chmodSync(into, 0o600);
    db.pragma("foreign_keys = OFF");
    db.pragma("secure_delete = ON");
    return db.transaction(() => {
      const pages = new Pages(descriptor);
      const roots = createSchema(db, pages, headerOf(copy).readUInt32BE(FORMAT_AT));
      const { gaps, sequences } = copyRows(db, pages, roots);
      return reconcile(db, gaps, sequences).map(({ table, rows }) =>
        rows === undefined ? `${table} (number unknown)` : `${table} (${grouped(rows)})`,
      );
    })();
  } finally {
    db.close();
    fs.closeSync(descriptor);
  }
}

/** What `salvage` gave, as a sentence. */
export function lossIn(lost: readonly string[]): string {
  return lost.length === 0
    ? "No record was lost."
    : `Records were lost in whole or in part from: ${lost.join(", ")}.`;
}

/** The tables come from the migrations. The damaged file only says at which page each begins. */
function createSchema(db: Database, pages: Pages, format: number): Map<string, number> {
  checkFormat("The database", format, MIGRATIONS);
  const entries: Cell[] = [];
  const isEntry = ({ values }: Cell): boolean =>
    values.length === 5 &&
    ["table", "index", "trigger"].includes(String(values[0])) &&
    typeof values[3] === "bigint";
  if (!pages.walk(1, (cell) => entries.push(cell)))
    for (const cells of pages.strays()) if (cells.every(isEntry)) entries.push(...cells);

  const target = format || DATABASE_FORMAT;
  for (const migration of MIGRATIONS) if (migration.format <= target) db.exec(migration.sql);
  db.pragma(`user_version = ${target}`);
  // SQLite keeps a definition as it was written, and releases differ in their spacing.
  const unspaced = (sql: unknown): string => String(sql).replace(/\s/g, "");
  const definitions = new Set(db.prepare("SELECT sql FROM sqlite_schema").pluck().all().map(unspaced));
  // The format is lost with the header. The present one is assumed only if every definition agrees.
  const isUnknown = ({ values }: Cell): boolean => !definitions.has(unspaced(values[4]));
  if (entries.length === 0 || (format === 0 && entries.some(isUnknown)))
    throw new Refusal("The database is damaged beyond repair. Restore a backup with `foyer restore FILE`.");
  return new Map(entries.map(({ values }) => [String(values[1]), Number(values[3])]));
}

function copyRows(
  db: Database,
  pages: Pages,
  roots: ReadonlyMap<string, number>,
): { gaps: Gap[]; sequences: Row[] | undefined } {
  const walk = (name: string, take: (cell: Cell) => void): boolean => pages.walk(roots.get(name) ?? 0, take);
  const tables = db
    .prepare<[], { name: string; wr: number }>(
      "SELECT name, wr FROM pragma_table_list WHERE type IN ('table', 'shadow') AND name NOT GLOB 'sqlite_*' ORDER BY name",
    )
    .all()
    .map(({ name, wr }) => new Table(db, name, !wr));
  const broken = tables.filter((table) => !walk(table.name, (cell) => table.add(cell)) || table.hasRefused);

  const sequences: Row[] = [];
  const areSequencesWhole = walk("sqlite_sequence", ({ values: [name = null, seq = null] }) =>
    sequences.push({ name, seq }),
  );

  const steps = tables.find(({ name }) => name === "steps");
  const hasTornSteps = db.prepare(`DELETE FROM ${TORN_STEPS}`).run().changes > 0;
  if (steps && hasTornSteps && !broken.includes(steps)) broken.push(steps);

  // An index repeats some columns of each row, and so tells which rows are gone.
  const brokenIndexes = new Set<Table>();
  for (const table of tables) {
    for (const { name, columns } of table.indexes) {
      const take = broken.includes(table) ? (cell: Cell) => table.noteIndexed(columns, cell) : () => {};
      if (!walk(name, take)) brokenIndexes.add(table);
    }
  }

  // The pages below a damaged one are whole, and are known by the shape of their rows.
  for (const cells of broken.length > 0 ? pages.strays() : []) {
    const fitting = broken.filter((table) => cells.every((cell) => table.fits(cell)));
    const exact = fitting.filter((table) => cells.some(({ values }) => values.length === table.width));
    const [only, other] = exact.length > 0 ? exact : fitting;
    if (only && !other && (only.hasRowid || brokenIndexes.size === 0))
      for (const cell of cells) only.add(cell);
  }
  db.exec(`DELETE FROM ${TORN_STEPS}`);

  const gaps = broken
    .filter(({ name }) => !isSearchIndex(name))
    .map((table) => ({
      table: table.name,
      rows: table.missing(),
      isExact: !brokenIndexes.has(table) && table.indexes.some(({ partial }) => !partial),
    }));
  return { gaps, sequences: areSequencesWhole ? sequences : undefined };
}

/** A table of the new database, which takes the cells of the old. */
class Table {
  readonly indexes: readonly { name: string; partial: number; columns: string[] }[];
  hasRefused = false;
  /** In the order in which a row stores them. */
  private readonly columns: readonly Column[];
  private readonly key: readonly string[];
  private readonly indexed = new Map<string, Row>();
  private readonly statements = new Map<string, Statement<Value[]>>();

  constructor(
    private readonly db: Database,
    readonly name: string,
    readonly hasRowid: boolean,
  ) {
    const all = db.prepare<[string], Column>("SELECT * FROM pragma_table_info(?)").all(name);
    const primary = all.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
    const rowid = primary.length === 1 && primary[0]?.type === "INTEGER" ? primary[0].name : "rowid";
    this.columns = hasRowid ? all : [...primary, ...all.filter(({ pk }) => pk === 0)];
    this.key = hasRowid ? [rowid] : primary.map((column) => column.name);
    const columnsOf = db.prepare<[string], string | null>("SELECT name FROM pragma_index_xinfo(?)").pluck();
    this.indexes = db
      .prepare<[string], { name: string; partial: number; origin: string }>(
        "SELECT * FROM pragma_index_list(?)",
      )
      .all(name)
      .filter(({ origin }) => hasRowid || origin !== "pk")
      .map((index) => ({ ...index, columns: columnsOf.all(index.name).map((column) => column ?? rowid) }));
  }

  get width(): number {
    return this.columns.length;
  }

  /** A row that was written before a column was added ends without it. */
  fits({ rowid, values }: Cell): boolean {
    if ((rowid !== null) !== this.hasRowid || values.length > this.width) return false;
    return this.columns.every(({ name, type, notnull, dflt_value }, index) => {
      const value = values[index];
      if (this.hasRowid && name === this.key[0]) return value === null;
      if (value === undefined) return !notnull || dflt_value !== null;
      return value === null ? !notnull : (STORED_AS[type]?.includes(typeof value) ?? true);
    });
  }

  add(cell: Cell): void {
    if (isSearchIndex(this.name)) return;
    const row = Object.fromEntries(cell.values.map((value, index) => [this.columns[index]?.name, value]));
    if (this.hasRowid) row[String(this.key[0])] = cell.rowid;
    const names = Object.keys(row);
    const sql = `INSERT INTO ${this.name} ("${names.join('", "')}") VALUES (${names.map(() => "?")})`;
    try {
      if (this.fits(cell)) this.prepare(sql).run(...Object.values<Value>(row));
      else this.hasRefused = true;
    } catch (error) {
      if (!codeOf(error)?.startsWith("SQLITE_CONSTRAINT")) throw error;
      this.hasRefused = true;
    }
  }

  noteIndexed(columns: readonly string[], { values }: Cell): void {
    const row: Row = Object.fromEntries(columns.map((name, index) => [name, values[index] ?? null]));
    const id = this.key.map((name) => row[name]).join("\0");
    if (!this.has(row)) this.indexed.set(id, { ...this.indexed.get(id), ...row });
  }

  /** What the indexes know of the rows that were not found. */
  missing(): Row[] {
    return [...this.indexed.values()].filter((row) => !this.has(row));
  }

  private has(row: Row): boolean {
    const sql = `SELECT 1 FROM ${this.name} WHERE ${this.key.map((name) => `"${name}" = ?`).join(" AND ")}`;
    return this.prepare(sql).get(...this.key.map((name) => row[name] ?? null)) !== undefined;
  }

  private prepare(sql: string): Statement<Value[]> {
    const statement = this.statements.get(sql) ?? this.db.prepare<Value[]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

function headerOf(path: string): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  const descriptor = fs.openSync(path, "r");
  try {
    fs.readSync(descriptor, header, 0, HEADER_BYTES, 0);
    return header;
  } finally {
    fs.closeSync(descriptor);
  }
}

function blankHeader(): Buffer {
  const db = new Sqlite(":memory:").exec("CREATE TABLE blank (id)");
  const header = db.serialize().subarray(0, HEADER_BYTES);
  db.close();
  return header;
}
