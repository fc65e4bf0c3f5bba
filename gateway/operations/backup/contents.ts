/** What of a home belongs in a backup: all that is found there, but for what is named here. */

import { lstatSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import { listInside } from "../../../runtime/core/files/confined.ts";
import { isWithin, realPath } from "../../../runtime/core/files/paths.ts";
import { DATABASE } from "../../../runtime/core/store/open.ts";
import { readDocument, readVariables } from "../../config/config.ts";
import { type Environment, expandTilde, type Home } from "../../config/home.ts";
import { BACKUPS_FOLDER } from "./config.ts";
import type { LeftOut } from "./format.ts";
import type { TarEntry } from "./tar.ts";

/** A restore moves the earlier home into a folder whose name begins like this. */
export const SET_ASIDE = "before-restore-";
/** A backup or a restore that is under way works in a folder that has this, and six more letters, at its name's end. */
export const UNFINISHED = ".foyer-partial-";

const WORK_FOLDER = /\.foyer-partial-\w{6}$/;

const NOT_NEEDED = [
  // The database goes in as a snapshot. The rest of these are its log and its copies from upgrades.
  /^foyer\.db([.-][^/]*)?$/,
  /^url$/,
  // Copies of images, which are made again when they are needed.
  /^scaled$/,
  /^agents\/[^/]+\/(scratch|home\/tmp)$/,
  /^browser\/[^/]+\/[^/]+\/[^/]+\/(incoming|\.cache)$/,
  /^browser\/.*\/profile\/(.*\/)?(Singleton\w+|[\w ]*[Cc]ache|CacheStorage)$/,
];

/** Errors that concern one user file, and do not indicate a failing disk. */
const PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: "It was removed meanwhile, or its name is not UTF-8.",
  ENOTDIR: "It was replaced meanwhile.",
  ELOOP: "It was replaced meanwhile.",
  EACCES: "It may not be read.",
  ENAMETOOLONG: "Its path is too long.",
};

/** Whether a path in the home is no part of its state, and so is neither saved by a backup nor moved by a restore. */
export function staysPut(path: string): boolean {
  return (
    [BACKUPS_FOLDER, "lost+found", "ballast", `${DATABASE}.lock`, `${DATABASE}.restoring`].includes(path) ||
    path.startsWith(SET_ASIDE) ||
    WORK_FOLDER.test(path)
  );
}

/** Each folder comes before what it holds. No link is followed. */
export function* contentsOf(root: string, leftOut: LeftOut[], folder = ""): Generator<TarEntry> {
  for (const { name } of orLeftOut(folder, leftOut, () => listInside(root, folder)) ?? []) {
    const path = join(folder, name);
    if (staysPut(path) || NOT_NEEDED.some((pattern) => pattern.test(path))) continue;
    const entry = orLeftOut(path, leftOut, () => entryAt(root, path, leftOut));
    if (entry) yield entry;
    if (entry?.kind === "folder") yield* contentsOf(root, leftOut, path);
  }
}

function entryAt(root: string, path: string, leftOut: LeftOut[]): TarEntry | undefined {
  const stats = lstatSync(join(root, path));
  const entry = { path, mode: stats.mode & 0o777, changedAt: stats.mtimeMs, bytes: 0 };
  if (stats.isDirectory()) return { ...entry, kind: "folder" };
  if (stats.isFile()) return { ...entry, kind: "file", bytes: stats.size };
  if (!stats.isSymbolicLink()) return void leftOut.push({ path, reason: "It is no file, folder or link." });

  const target = readlinkSync(join(root, path));
  if (!isWithin(resolve(root, dirname(path), target), root))
    leftOut.push({ path, reason: `It is a link to ${target}, outside the home. Only the link is saved.` });
  return { ...entry, kind: "link", target };
}

/** One odd file in a workspace must not stop every backup. A backup without `key` or `.env` would be no use. */
export function orLeftOut<T>(path: string, leftOut: LeftOut[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error) ?? "";
    const reason = PROBLEMS[code];
    if (!reason) throw error;
    if (code === "EACCES" && !path.includes("/"))
      throw new Refusal(`${path || "The home"} may not be read. Take the backup as the user who runs Foyer.`);
    return void leftOut.push({ path, reason });
  }
}

const foldersSchema = z.object({ folders: z.record(z.string(), z.object({ path: z.string() })) });

/** As far as they can be told: a configuration that does not load is no reason to go without a backup. */
export function attachedFolders(home: Home, environment: Environment): string[] {
  try {
    const { folders } = foldersSchema.parse(readDocument(home).written(variablesOf(home, environment)));
    return Object.values(folders).map(({ path }) => expandTilde(path));
  } catch {
    return [];
  }
}

/** A broken `.env` must not hide the folders that need nothing from it. */
function variablesOf(home: Home, environment: Environment): Environment {
  try {
    return readVariables(home, environment);
  } catch {
    return environment;
  }
}

/** For a file that is about to be written, with what no chat may see. */
export function requireOutOfReach(file: string, home: Home, environment: Environment): void {
  const reachable = [join(home.root, "workspaces"), ...attachedFolders(home, environment)];
  const folder = reachable.find((candidate) => isWithin(realPath(file), realPath(candidate)));
  if (folder)
    throw new Refusal(`${file} lies in ${folder}, where the agent could read it. Choose another place.`);
}
