import { existsSync, lstatSync } from "node:fs";
import { chmod, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Chat } from "../../core/chats/chats.ts";
import { HOUR_MS } from "../../core/clock.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import { type Listed, listInside, removeInside } from "../../core/files/confined.ts";
import { audienceOf, type Workspaces } from "../../core/workspaces.ts";
import type { PrivacyParts, Theirs } from "./theirs.ts";

export interface OwnFolder {
  readonly workspace: string;
  readonly kind: "files" | "memory";
  readonly root: string;
}

export interface Found {
  readonly path: string;
  /** Why it is not a file that can be read. */
  readonly problem?: string;
}

/** Those that exist, in every workspace. */
export function foldersOf(theirs: Theirs, workspaces: Workspaces): OwnFolder[] {
  const folders = theirs.ids().flatMap((id) =>
    workspaces.onDisk().flatMap((workspace) =>
      (["files", "memory"] as const).map((kind) => {
        return { workspace, kind, root: join(workspaces.root, workspace, kind, "people", String(id)) };
      }),
    ),
  );
  return folders.filter(({ root }) => existsSync(root));
}

/** What a person saved to the memory of groups and to the shared one, as paths under the workspaces' root. */
export async function entriesElsewhere(theirs: Theirs, parts: PrivacyParts): Promise<string[]> {
  const { workspaces, memory } = parts;
  const written = await memory.writtenBy(theirs.accounts());
  const own = foldersOf(theirs, workspaces).map(({ root }) => `${root}/`);
  return written.filter((path) => !own.some((root) => join(workspaces.root, path).startsWith(root)));
}

/** A chat may have been in any workspace. */
export function fileRootsOf(chat: Chat, workspaces: Workspaces): string[] {
  return workspaces
    .onDisk()
    .map((workspace) => join(workspaces.root, workspace, "files", audienceOf(chat)))
    .filter((root) => existsSync(root));
}

/** Everything under a root but the folders themselves. No link is followed. */
export function* walk(root: string, folder = ""): Generator<Found> {
  let listed: Listed[];
  try {
    listed = listInside(root, folder);
  } catch (error) {
    yield { path: folder, problem: messageOf(error) };
    return;
  }
  for (const { name, kind } of listed) {
    const path = join(folder, name);
    if (kind === "folder") yield* walk(root, path);
    else yield kind === "file" ? { path } : { path, problem: "It is a link, or no ordinary file." };
  }
}

/**
 * Removes the files that Foyer named after rows: attachments in `inbox`, and large tool results in `results`.
 * Going by the name also finds a download that was cut short, whose row has no path. With `madeAt`, a file that
 * was not written about then is spared: it is someone's own with such a name, or they have worked on it.
 */
export function removeNumbered(
  { records, workspaces }: Pick<PrivacyParts, "records" | "workspaces">,
  folder: "inbox" | "results",
  rows: readonly { id: number; chatId: number; madeAt?: number }[],
): void {
  for (const chatId of new Set(rows.map((row) => row.chatId))) {
    const byId = new Map(rows.filter((row) => row.chatId === chatId).map((row) => [String(row.id), row]));
    for (const root of fileRootsOf(records.chats.get(chatId), workspaces)) {
      if (!listInside(root, "").some(({ name, kind }) => name === folder && kind === "folder")) continue;
      for (const { name, kind } of listInside(root, folder)) {
        const row = byId.get(NUMBERED[folder].exec(name)?.[1] ?? "");
        if (!row || kind === "folder") continue;
        if (row.madeAt === undefined || wasWrittenAbout(row.madeAt, join(root, folder, name))) {
          removeInside(root, `${folder}/${name}`);
          workspaces.scaled.prune(root, `${folder}/${name}`);
        }
      }
    }
  }
}

function wasWrittenAbout(time: number, path: string): boolean {
  return Math.abs((lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? time) - time) < HOUR_MS;
}

const NUMBERED = { inbox: /^(\d+)-/, results: /^(\d+)(?:\.txt|-\d+\.\w+)$/ };

/** A link is removed, and what it leads to stays. */
export async function removeFolder(root: string): Promise<void> {
  try {
    await rm(root, { recursive: true, force: true });
  } catch (error) {
    if (codeOf(error) !== "EACCES") throw error;
    await unlock(root);
    await rm(root, { recursive: true, force: true });
  }
}

/** Archives and package managers leave folders that are read-only. */
async function unlock(path: string): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return;
  await chmod(path, 0o700);
  for (const name of await readdir(path)) await unlock(join(path, name));
}
