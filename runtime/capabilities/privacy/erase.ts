import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Clock } from "../../core/clock.ts";
import { LIST, Theirs } from "../../core/data/theirs.ts";
import { readInside } from "../../core/files/confined.ts";
import { backupsOf } from "../../core/store/open.ts";
import { eraseRows } from "./erase-rows.ts";
import { entriesElsewhere, foldersOf, type PrivacyParts, removeFolder, walk } from "./folders.ts";
import { itemsOf } from "./items.ts";
import { type Reach, reachOf } from "./reach.ts";
import { THEIR_MESSAGES } from "./traces.ts";

/** How much of an entry is looked for in the chats of others. */
const MAX_ENTRY_BYTES = 1024 * 1024;

export interface Holdings {
  readonly messages: number;
  readonly attachments: number;
  readonly memoryEntries: number;
  readonly files: number;
  readonly auditRows: number;
  /** What the capabilities count, by name. */
  readonly others: Readonly<Record<string, number>>;
  /** Outside their own direct chats: the transcripts that go, so that the agent starts afresh there. */
  readonly conversations: number;
  /** Other people's messages that lose a quote, and Foyer's answers to others that lose a line. */
  readonly changedMessages: number;
  /** The names of the copies of the database that upgrades have left. */
  readonly backups: string[];
}

/** What erasing a person would take. */
export async function holdingsOf(personId: number, parts: PrivacyParts): Promise<Holdings> {
  const { store } = parts.records;
  const theirs = new Theirs(store, personId);
  const elsewhere = await entriesElsewhere(theirs, parts);
  const counts = { files: 0, memory: elsewhere.length };
  for (const { kind, root } of foldersOf(theirs, parts.workspaces)) counts[kind] += [...walk(root)].length;
  const { conversations, quotes, rewritten } = reachWith(theirs, elsewhere, parts);
  const changed = [...quotes, ...rewritten.filter(({ table }) => table === "messages")];
  return {
    messages: theirs.count(THEIR_MESSAGES),
    attachments: theirs.count(`attachments WHERE message_id IN (SELECT id FROM ${THEIR_MESSAGES})`),
    memoryEntries: counts.memory,
    files: counts.files,
    auditRows: theirs.count("audit WHERE person_id IN them"),
    others: Object.assign({}, ...parts.rules.map((rule) => rule.holdings?.(theirs))),
    conversations: theirs.count(
      `conversations WHERE id IN ${LIST} AND id IN (SELECT conversation_id FROM steps)
         AND session_id NOT IN (SELECT id FROM sessions WHERE chat_id IN their_chats)`,
      JSON.stringify(conversations.map(({ conversationId }) => conversationId)),
    ),
    changedMessages: theirs.count(
      `messages WHERE id IN ${LIST} AND id NOT IN (SELECT id FROM ${THEIR_MESSAGES})`,
      JSON.stringify(changed.map(({ id }) => id)),
    ),
    backups: backupsOf(store.path).map((path) => basename(path)),
  };
}

/** No step needs anything that an earlier one has removed, so a run that was cut short can be repeated. */
export async function erase(
  personId: number,
  parts: PrivacyParts & { readonly clock: Clock },
): Promise<void> {
  const { records, workspaces, clock } = parts;
  const { store } = records;
  const theirs = new Theirs(store, personId);
  const entries = await entriesElsewhere(theirs, parts);

  await store.write(() => eraseRows(theirs, reachWith(theirs, entries, parts), clock.now(), parts));
  for (const path of entries) rmSync(join(workspaces.root, path), { force: true });
  for (const { root } of foldersOf(theirs, workspaces)) await removeFolder(root);
  workspaces.scaled.pruneAll();

  for (const rule of parts.rules) await rule.afterErase?.(personId);
  for (const path of backupsOf(store.path)) rmSync(path, { force: true });
  store.rewrite();
}

function reachWith(
  theirs: Theirs,
  entries: readonly string[],
  { records, workspaces, rules }: PrivacyParts,
): Reach {
  const versions = entries
    .map((entry) => join(workspaces.root, entry))
    .map((path) => ({
      path,
      bytes: readInside(dirname(path), basename(path), MAX_ENTRY_BYTES)?.bytes ?? null,
    }));
  return reachOf(theirs, itemsOf(theirs, versions, rules), rules, records);
}
