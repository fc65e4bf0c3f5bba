import { closeSync, openSync, writeSync } from "node:fs";
import Sqlite from "better-sqlite3";

const PAGE_BYTES = 4096;

/** The pages of a database that is not in use, each with its table or index and its place in the tree. */
export function pagesOf(path: string): { name: string; pageno: number; pagetype: string; path: string }[] {
  const db = new Sqlite(path);
  const pages = db.prepare("SELECT name, pageno, pagetype, path FROM dbstat").all();
  db.close();
  return pages;
}

export function zeroPage(path: string, pageno: number): void {
  const descriptor = openSync(path, "r+");
  writeSync(descriptor, Buffer.alloc(PAGE_BYTES), 0, PAGE_BYTES, (pageno - 1) * PAGE_BYTES);
  closeSync(descriptor);
}

/** Zeroes the first page of that type in a table or an index. */
export function zeroPageOf(path: string, name: string, type = "leaf"): void {
  zeroPage(path, pagesOf(path).find((page) => page.name === name && page.pagetype === type).pageno);
}
