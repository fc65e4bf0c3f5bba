/** Reads a backup, and trusts nothing in it. */

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join, posix } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { createGunzip } from "node:zlib";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { readHead } from "../../../runtime/core/text.ts";
import { DATABASE_FORMAT } from "../../../runtime/schema/index.ts";
import { staysPut } from "./contents.ts";
import { flush } from "./draft.ts";
import {
  ARCHIVE_FOLDER,
  ARCHIVE_FORMAT,
  ARCHIVED_HOME,
  ARCHIVED_MANIFEST,
  HEAD_BYTES,
  type Item,
  isBackup,
  MAX_MANIFEST_BYTES,
  type Manifest,
  manifestSchema,
  versionsSchema,
} from "./format.ts";
import { BadTar, readTar, type TarEntry } from "./tar.ts";

export interface Unpacking {
  /** An empty folder. Without one, the archive is only checked. */
  readonly into?: string;
  /** Which paths are written there. By default, all. */
  readonly only?: (path: string) => boolean;
  readonly signal?: AbortSignal;
}

/** Resolves only if the archive holds exactly what its manifest says, in a format that this release reads. */
export async function unpack(file: string, unpacking: Unpacking = {}): Promise<Manifest> {
  requireBackup(file);
  const tar = createGunzip({ chunkSize: 256 * 1024 });
  pipeline(fs.createReadStream(file, { signal: unpacking.signal }), tar, () => {});
  try {
    const { items, written } = await readEntries(tar, unpacking);
    const manifest = readManifest(file, written);
    const odd = (items.length > manifest.items.length ? items : manifest.items).find(
      (_, index) => !isDeepStrictEqual(items[index], manifest.items[index]),
    );
    if (odd) throw new BadTar(`${odd.path} is not what its manifest says`);
    return manifest;
  } catch (error) {
    const isBroken =
      error instanceof BadTar || error instanceof SyntaxError || codeOf(error)?.startsWith("Z_");
    throw isBroken ? damaged(file, messageOf(error)) : error;
  } finally {
    tar.destroy();
  }
}

export function damaged(file: string, how: string): Refusal {
  return new Refusal(`${file} is damaged: ${how}. Copy it again, or use another backup.`);
}

function requireBackup(file: string): void {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal(`There is no file ${file}. Check the path.`);
  const descriptor = fs.openSync(file, "r");
  try {
    if (!isBackup(readHead(descriptor, HEAD_BYTES).bytes))
      throw new Refusal(`${file} is no backup of Foyer's. Give a file that \`foyer backup\` wrote.`);
  } finally {
    fs.closeSync(descriptor);
  }
}

async function readEntries(
  tar: Readable,
  { into, only = () => true }: Unpacking,
): Promise<{ items: Item[]; written: unknown }> {
  const items: Item[] = [];
  const kinds = new Map<string, Item["kind"]>([[".", "folder"]]);
  let written: unknown;

  for await (const [entry, content] of readTar(tar)) {
    if (entry.kind !== "file" && entry.bytes > 0) throw new BadTar("one of its headers is garbled");
    if (entry.kind === "folder" && [ARCHIVE_FOLDER, ARCHIVED_HOME].includes(entry.path)) continue;
    if (entry.path === ARCHIVED_MANIFEST && entry.bytes <= MAX_MANIFEST_BYTES) {
      written = await json(content);
      continue;
    }
    const path = pathInHome(entry.path, kinds);
    kinds.set(path, entry.kind);
    items.push(await take({ ...entry, path }, content, into && only(path) ? join(into, path) : undefined));
  }
  for (const [path, kind] of kinds) if (into && kind === "folder" && only(path)) flush(join(into, path));
  return { items, written };
}

/** Each path is new, and lies right in a folder that came before it. So none can lead out, by `..` or by a link. */
function pathInHome(archived: string, kinds: ReadonlyMap<string, Item["kind"]>): string {
  const path = archived.slice(ARCHIVED_HOME.length + 1);
  const isPlain = path.split("/").every((name) => !/^\.{0,2}$|\0/.test(name));
  const hasPlace = !kinds.has(path) && kinds.get(posix.dirname(path)) === "folder" && !staysPut(path);
  if (archived.startsWith(`${ARCHIVED_HOME}/`) && isPlain && hasPlace) return path;
  throw new BadTar(`${archived} has no place in a home`);
}

async function take(entry: TarEntry, content: AsyncIterable<Buffer>, to: string | undefined): Promise<Item> {
  const { path, kind, mode, bytes, target = "" } = entry;
  if (kind === "folder") {
    if (to) fs.mkdirSync(to, { mode: mode | 0o700 });
    return { path, kind };
  }
  if (kind === "link") {
    if (to) fs.symlinkSync(target, to);
    return { path, kind, target };
  }

  const hash = createHash("sha256");
  const descriptor = to === undefined ? undefined : fs.openSync(to, "wx", mode);
  try {
    for await (const chunk of content) {
      hash.update(chunk);
      if (descriptor !== undefined) fs.writeFileSync(descriptor, chunk);
    }
    if (descriptor !== undefined) {
      fs.futimesSync(descriptor, new Date(entry.changedAt), new Date(entry.changedAt));
      fs.fsyncSync(descriptor);
    }
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
  return { path, kind, bytes, sha256: hash.digest("hex") };
}

function readManifest(file: string, written: unknown): Manifest {
  const versions = versionsSchema.safeParse(written).data;
  if (versions && (versions.archive_format > ARCHIVE_FORMAT || versions.database_format > DATABASE_FORMAT))
    throw new Refusal(
      `${file} was written by a newer Foyer (${versions.foyer_version}). Upgrade Foyer first.`,
    );
  const manifest = manifestSchema.safeParse(written).data;
  if (!manifest) throw new BadTar("it has no manifest that can be read");
  return manifest;
}
