import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

export const storeOf = (team) => team.gateway.runtime.repos.store;

/** Stemming leaves it as it is, and no other word begins like it, so the indexes hold it whole. */
export const WORD = "zqwombax";

/** The files under a folder that have a word in their name or in any of their bytes. The ballast's are random. */
export function filesWith(root: string, word: string): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "ballast")
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
    .filter((path) =>
      `${path}${readFileSync(join(root, path), "latin1")}`.toLowerCase().includes(word.toLowerCase()),
    )
    .sort();
}

/** Each `table.column` that has a word in it. */
export function columnsWith(store, word: string): string[] {
  const columns = store.all(
    `SELECT tables.name AS tbl, columns.name AS col FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
     WHERE tables.schema = 'main' AND tables.type != 'virtual'`,
  );
  // A search index leaves out the letters that a word shares with the one before, which can be a random code.
  const asStoredIn = (table: string) => (word === WORD && table.endsWith("_data") ? word.slice(2) : word);
  return columns
    .filter(({ tbl, col }) =>
      store.get(`SELECT 1 FROM ${tbl} WHERE instr(CAST("${col}" AS BLOB), CAST(? AS BLOB))`, asStoredIn(tbl)),
    )
    .map(({ tbl, col }) => `${tbl}.${col}`)
    .sort();
}
