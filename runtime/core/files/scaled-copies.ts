import * as fs from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { readInside, writeInside } from "./confined.ts";
import { realPath } from "./paths.ts";

const SCALED_FOLDER = "scaled";
/** `prune` goes by whole paths, which Linux takes up to twice this length. */
const MAX_PATH_BYTES = 2048;

export interface FileAt {
  readonly root: string;
  readonly relative: string;
}

/** Distinguishes a file from earlier ones at the same path. A command can set a file's mtime back, but not its ctime. */
export function versionOf({ ino, size, ctimeNs }: fs.BigIntStats): string {
  return `${ino}-${size}-${ctimeNs}`;
}

/**
 * The copies of images that models are sent, at `scaled/ORIGINAL'S PATH ON THE HOST/VERSION` in the home, where no
 * tool reaches. A copy is found only through its original. Whatever removes or replaces files calls `prune` after.
 */
export class ScaledCopies {
  constructor(private readonly home: string) {}

  get({ root, relative }: FileAt, version: string): Buffer | undefined {
    return readInside(this.home, join(SCALED_FOLDER, root, relative, version), Infinity)?.bytes;
  }

  put({ root, relative }: FileAt, version: string, bytes: Uint8Array): void {
    if (Buffer.byteLength(join(this.home, root, relative)) > MAX_PATH_BYTES)
      throw new Refusal("its path is too long. Move it nearer the top of its folder");
    fs.mkdirSync(join(this.home, SCALED_FOLDER), { recursive: true, mode: 0o700 });
    writeInside(this.home, join(SCALED_FOLDER, root, relative, version), bytes);
    // Removes the copy of an earlier version, and this one too if its original was removed during scaling.
    this.prune(root, relative);
  }

  /** Removes the copies of a file, or of a folder's files, whose original is gone or has changed. */
  prune(root: string, relative = ""): void {
    if (this.hasAny()) this.pruneUnder(join(realPath(root), relative), -Infinity);
  }

  /** The same for all folders. Old copies go too, and are made again if they are needed. */
  pruneAll(madeBefore = -Infinity): void {
    if (this.hasAny()) this.pruneUnder("/", madeBefore);
  }

  hasAny(): boolean {
    return fs.existsSync(join(this.home, SCALED_FOLDER));
  }

  private pruneUnder(original: string, madeBefore: number): void {
    const folder = join(this.home, SCALED_FOLDER, original);
    if (!fs.existsSync(folder)) return;
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const copy = join(folder, entry.name);
      if (entry.isDirectory()) this.pruneUnder(join(original, entry.name), madeBefore);
      else if (entry.name !== versionAt(original) || fs.statSync(copy).mtimeMs < madeBefore) fs.rmSync(copy);
    }
    // A folder has the name of its original, which can be personal too.
    if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

function versionAt(path: string): string | undefined {
  try {
    return versionOf(fs.lstatSync(path, { bigint: true }));
  } catch {
    return undefined;
  }
}
