import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Clock } from "../../core/clock.ts";
import { readInside } from "../../core/files/confined.ts";
import { splitFrontMatter } from "../../core/files/front-matter.ts";
import { backupsOf } from "../../core/store/open.ts";
import { decodeText } from "../../core/text.ts";
import { eraseRows } from "./erase-rows.ts";
import { entriesElsewhere, foldersOf, removeFolder, walk } from "./folders.ts";
import { rewriteChatIndex } from "./removal.ts";
import { type PrivacyParts, Theirs } from "./theirs.ts";
import { THEIR_MESSAGES } from "./traces.ts";

/** How much of an entry is looked for in the chats of others. */
const MAX_ENTRY_BYTES = 1024 * 1024;

export interface Holdings {
  readonly messages: number;
  readonly attachments: number;
  readonly memoryEntries: number;
  readonly files: number;
  readonly auditRows: number;
  /** The names of the copies of the database that upgrades have left. */
  readonly backups: string[];
}

interface Version {
  readonly path: string;
  readonly bytes: Uint8Array | null;
}

/** What erasing a person would take. */
export async function holdingsOf(personId: number, parts: PrivacyParts): Promise<Holdings> {
  const { store } = parts.records;
  const theirs = new Theirs(store, personId);
  const elsewhere = await entriesElsewhere(theirs, parts);
  const counts = { files: 0, memory: elsewhere.length };
  for (const { kind, root } of foldersOf(theirs, parts.workspaces)) counts[kind] += [...walk(root)].length;
  return {
    messages: theirs.count(THEIR_MESSAGES),
    attachments: theirs.count(`attachments WHERE message_id IN (SELECT id FROM ${THEIR_MESSAGES})`),
    memoryEntries: counts.memory,
    files: counts.files,
    auditRows: theirs.count("audit WHERE person_id IN them"),
    backups: backupsOf(store.path).map((path) => basename(path)),
  };
}

/** No step needs anything that an earlier one has removed, so a run that was cut short can be repeated. */
export async function erase(
  personId: number,
  parts: PrivacyParts & { readonly clock: Clock },
): Promise<void> {
  const { records, workspaces, memory, clock } = parts;
  const { store } = records;
  const theirs = new Theirs(store, personId);
  const entries = (await entriesElsewhere(theirs, parts)).map((path) => join(workspaces.root, path));

  await store.write(() => {
    const current = entries.map((path) => {
      return { path, bytes: readInside(dirname(path), basename(path), MAX_ENTRY_BYTES)?.bytes ?? null };
    });
    eraseRows(theirs, [...current, ...takeEarlierVersions(theirs)].map(textOf), clock.now(), parts);
  });
  for (const path of entries) rmSync(path, { force: true });
  for (const { root } of foldersOf(theirs, workspaces)) await removeFolder(root);
  workspaces.scaled.pruneAll();

  await memory.purge();
  await rewriteChatIndex(store);
  for (const path of backupsOf(store.path)) rmSync(path, { force: true });
  store.rewrite();
}

/** An entry of theirs that anyone has corrected or forgotten lives on in an undo record. */
function takeEarlierVersions(theirs: Theirs): Version[] {
  return theirs.all(
    `DELETE FROM changes
     WHERE label GLOB 'memory/*' AND root NOT GLOB '*/memory/people/*'
       AND EXISTS (SELECT 1 FROM their_accounts WHERE instr(before, CAST('(' || address || ')' AS BLOB)))
     RETURNING relative AS path, before AS bytes`,
  );
}

/** An entry is always shown with its name, so even one that is too short to be known by its words is found. */
function textOf({ path, bytes }: Version): string {
  return `${basename(path)}\n${bytes ? splitFrontMatter(decodeText(bytes)).body : ""}`;
}
