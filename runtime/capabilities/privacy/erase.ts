import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Clock } from "../../core/clock.ts";
import { LIST, PersonQuery } from "../../core/data/person-query.ts";
import { readInside } from "../../core/files/confined.ts";
import { backupsOf } from "../../core/store/open.ts";
import { eraseRows } from "./erase-rows.ts";
import { type ErasurePlan, planErasure } from "./erasure-plan.ts";
import { entriesElsewhere, foldersOf, type PrivacyDeps, removeFolder, walk } from "./folders.ts";
import { itemsOf } from "./items.ts";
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
export async function holdingsOf(personId: number, deps: PrivacyDeps): Promise<Holdings> {
  const { store } = deps.repos;
  const person = new PersonQuery(store, personId);
  const elsewhere = await entriesElsewhere(person, deps);
  const counts = { files: 0, memory: elsewhere.length };
  for (const { kind, root } of foldersOf(person, deps.workspaces)) counts[kind] += [...walk(root)].length;
  const { conversations, quotes, rewritten } = planWith(person, elsewhere, deps);
  const changed = [...quotes, ...rewritten.filter(({ table }) => table === "messages")];
  return {
    messages: person.count(THEIR_MESSAGES),
    attachments: person.count(`attachments WHERE message_id IN (SELECT id FROM ${THEIR_MESSAGES})`),
    memoryEntries: counts.memory,
    files: counts.files,
    auditRows: person.count("audit WHERE person_id IN them"),
    others: Object.assign({}, ...deps.rules.map((rule) => rule.holdings?.(person))),
    conversations: person.count(
      `conversations WHERE id IN ${LIST} AND id IN (SELECT conversation_id FROM steps)
         AND session_id NOT IN (SELECT id FROM sessions WHERE chat_id IN their_chats)`,
      JSON.stringify(conversations.map(({ conversationId }) => conversationId)),
    ),
    changedMessages: person.count(
      `messages WHERE id IN ${LIST} AND id NOT IN (SELECT id FROM ${THEIR_MESSAGES})`,
      JSON.stringify(changed.map(({ id }) => id)),
    ),
    backups: backupsOf(store.path).map((path) => basename(path)),
  };
}

/** No step needs anything that an earlier one has removed, so a run that was cut short can be repeated. */
export async function erase(personId: number, deps: PrivacyDeps & { readonly clock: Clock }): Promise<void> {
  const { repos, workspaces, clock } = deps;
  const { store } = repos;
  const person = new PersonQuery(store, personId);
  const entries = await entriesElsewhere(person, deps);

  await store.write(() => eraseRows(person, planWith(person, entries, deps), clock.now(), deps));
  for (const path of entries) rmSync(join(workspaces.root, path), { force: true });
  for (const { root } of foldersOf(person, workspaces)) await removeFolder(root);
  workspaces.scaled.pruneAll();

  for (const rule of deps.rules) await rule.afterErase?.(personId);
  for (const path of backupsOf(store.path)) rmSync(path, { force: true });
  store.rewrite();
}

function planWith(
  person: PersonQuery,
  entries: readonly string[],
  { repos, workspaces, rules }: PrivacyDeps,
): ErasurePlan {
  const versions = entries
    .map((entry) => join(workspaces.root, entry))
    .map((path) => ({
      path,
      bytes: readInside(dirname(path), basename(path), MAX_ENTRY_BYTES)?.bytes ?? null,
    }));
  return planErasure(person, itemsOf(person, versions, rules), rules, repos);
}
