import type { Stats } from "node:fs";
import { lstat, readdir, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { audienceFolderOf, isMemoryName, leadsToMemory } from "./entry-refs.ts";
import type { FileOnDisk } from "./memory-index.ts";

export type Found =
  /** Given before the folder is listed, so that a watch which begins then misses nothing. */
  | { readonly kind: "folder"; readonly path: string }
  | ({ readonly kind: "file"; readonly problem?: string } & FileOnDisk);

/** Everything of memory that lies at or under a path. */
export async function* walk(root: string, path: string): AsyncGenerator<Found> {
  if (!leadsToMemory(path)) return;
  const full = join(root, path);
  try {
    // An audience's folder may be a link, to a folder of notes for instance. Nothing inside one may.
    const stats = await (audienceFolderOf(path) ? lstat(full) : stat(full));
    if (stats.isDirectory()) {
      yield { kind: "folder", path };
      for (const name of await readdir(full)) yield* walk(root, posix.join(path, name));
    } else if (isMemoryName(path) && path.includes("/")) {
      yield { kind: "file", path, stamp: stampOf(stats), changedAt: Math.round(stats.mtimeMs) };
    }
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR") return;
    if (!code) throw error;
    const problem = `It cannot be opened (${code}). Let Foyer's user read it.`;
    yield { kind: "file", path, stamp: code, changedAt: 0, problem };
  }
}

/** The time of the last change to the inode also moves when a tool puts the old modification time back. */
export function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs}`;
}
