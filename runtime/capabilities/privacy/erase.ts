import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Clock } from "../../core/clock.ts";
import { LIST, PersonQuery, PersonScan } from "../../core/data/person-query.ts";
import {
  BLANK_AUDIT,
  BLANK_WAITS,
  blankOutbox,
  removeAttachments,
  removeMessages,
  removeNumbered,
  removeTranscript,
} from "../../core/data/removal.ts";
import { readInside } from "../../core/files/confined.ts";
import { paced } from "../../core/pacing.ts";
import type { Repositories } from "../../core/repositories.ts";
import { backupsOf } from "../../core/store/open.ts";
import { type ErasurePlan, planErasure } from "./erasure-plan.ts";
import { entriesElsewhere, foldersOf, type PrivacyDeps, removeFolder, walk } from "./folders.ts";
import { EARLIER_VERSIONS, type Item, itemsOf } from "./items.ts";
import { say } from "./phrases.ts";
import * as traces from "./traces.ts";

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
  for (const { kind, root } of foldersOf(person, deps.workspaces))
    if (kind !== "checkouts")
      for await (const _ of paced(walk(root))) counts[kind === "memory" ? kind : "files"]++;
  return store.aside(async (side) => {
    const scan = new PersonScan(side, personId);
    const plan = await planErasure(scan, itemsWith(person, elsewhere, deps), deps);
    const own = new Set(plan.messages);
    const changed = [...plan.quotes, ...plan.rewritten.filter(({ table }) => table === "messages")];
    return {
      messages: own.size,
      attachments: await scan.count(`attachments WHERE message_id IN ${LIST}`, JSON.stringify(plan.messages)),
      memoryEntries: counts.memory,
      files: counts.files,
      auditRows: await scan.count("audit WHERE person_id IN them"),
      others: Object.assign({}, ...deps.rules.map((rule) => rule.holdings?.(person))),
      conversations: await scan.count(
        `conversations WHERE id IN ${LIST} AND id IN (SELECT conversation_id FROM steps)
           AND session_id NOT IN (SELECT id FROM sessions WHERE chat_id IN their_chats)`,
        JSON.stringify(plan.conversations.map(({ conversationId }) => conversationId)),
      ),
      changedMessages: new Set(changed.map(({ id }) => id).filter((id) => !own.has(id))).size,
      backups: backupsOf(store.path).map((path) => basename(path)),
    };
  });
}

/** No step needs anything that an earlier one has removed, so a run that was cut short can be repeated. */
export async function erase(personId: number, deps: PrivacyDeps & { readonly clock: Clock }): Promise<void> {
  const { repos, workspaces, clock } = deps;
  const { store } = repos;
  const person = new PersonQuery(store, personId);
  const entries = await entriesElsewhere(person, deps);

  await store.aside((side) =>
    store.writePlanned(
      () => planErasure(new PersonScan(side, personId), itemsWith(person, entries, deps), deps),
      (plan) => eraseRows(person, plan, clock.now(), deps),
    ),
  );
  for (const path of entries) rmSync(join(workspaces.root, path), { force: true });
  for (const { root } of foldersOf(person, workspaces)) await removeFolder(root);
  workspaces.scaled.pruneAll();

  for (const rule of deps.rules) await rule.afterErase?.(personId);
  for (const path of backupsOf(store.path)) rmSync(path, { force: true });
  await store.rewrite();
}

function itemsWith(
  person: PersonQuery,
  entries: readonly string[],
  { workspaces, rules }: PrivacyDeps,
): Item[] {
  const versions = entries
    .map((entry) => join(workspaces.root, entry))
    .map((path) => ({
      path,
      bytes: readInside(dirname(path), basename(path), MAX_ENTRY_BYTES)?.bytes ?? null,
    }));
  return itemsOf(person, versions, rules);
}

const INTERRUPTED = say`I had to stop, because someone's data was erased from this conversation. Please ask again.`;

const REWRITES = { messages: "text = ?", outbox: "text = ?, parts = NULL", turns: "result = ?" };

/** Erases what can be identified from a row alone. Rows that others refer to, and audit rows, stay without their text. */
const OWN_ROWS = [
  `${BLANK_AUDIT} WHERE person_id IN them`,
  `${BLANK_WAITS} WHERE id IN their_approvals`,
  `DELETE FROM approval_cards
   WHERE approval_id IN their_approvals OR (SELECT chat_id FROM outbox WHERE outbox.id = outbox_id) IN their_chats`,
  "DELETE FROM changes WHERE asker_id IN them OR chat_id IN their_chats",
  "UPDATE turns SET call = NULL, result = '', data = NULL, plan = NULL WHERE asker_id IN them",
  "UPDATE turns SET result = '', data = NULL, plan = NULL WHERE session_id IN (SELECT id FROM sessions WHERE chat_id IN their_chats)",
  "UPDATE tokens SET name = '#' || id, hash = NULL WHERE account IN their_accounts",
  "UPDATE accounts SET aliases = NULL, timezone = NULL, language = NULL WHERE person_id IN them",
  "UPDATE people SET timezone = NULL, language = NULL WHERE id IN them",
  "DELETE FROM devices WHERE account IN their_accounts",
  "DELETE FROM entry_requests WHERE chat_id IN their_chats",
  "DELETE FROM link_requests WHERE first IN their_accounts OR second IN their_accounts",
  "UPDATE chats SET title = '' WHERE id IN their_chats",
  `DELETE FROM ${EARLIER_VERSIONS}`,
];

/** Takes a person's words out of every table. Call it inside a write. */
function eraseRows(person: PersonQuery, plan: ErasurePlan, now: number, deps: PrivacyDeps): void {
  const { store } = deps.repos;
  const conversations = new Set(plan.conversations.map(({ conversationId }) => conversationId));

  for (const rule of deps.rules) rule.erase?.(person);
  interrupt(deps.repos, conversations, person.ids());
  blankOutbox(store, plan.outbox);
  deps.repos.turns.clearResults(plan.notices);
  for (const id of conversations) removeTranscript(deps, id, Number.MAX_SAFE_INTEGER);
  removeAttachments(deps, `id IN ${LIST}`, JSON.stringify(traces.quotedFiles(person, plan.quotes)));
  removeMessages(deps, plan.messages);
  store.run(
    `UPDATE messages SET quote = NULL WHERE id IN ${LIST}`,
    JSON.stringify(plan.quotes.map(({ id }) => id)),
  );
  for (const { table, id, text } of plan.rewritten)
    store.run(`UPDATE ${table} SET ${REWRITES[table]} WHERE id = ?`, text, id);
  store.run(
    `UPDATE waits SET request = json_remove(request, '$.detail') WHERE id IN ${LIST}`,
    JSON.stringify(plan.approvals),
  );

  removeNumbered(
    deps,
    "results",
    person.all("SELECT id, chat_id AS chatId FROM audit WHERE person_id IN them"),
  );
  for (const sql of OWN_ROWS) person.run(sql);
  // Someone who has never written is known by their id in the same way.
  person.run(
    "UPDATE accounts SET name = substr(address, instr(address, ':') + 1), erased_at = ? WHERE person_id IN them",
    now,
  );
}

/** A turn that has begun holds its transcript in memory, and would go on sending it to the model. */
function interrupt(
  { turns }: Repositories,
  conversations: ReadonlySet<number>,
  people: readonly number[],
): void {
  turns.cancel(({ askerId }) => people.includes(askerId));
  for (const { id, conversationId, state, work } of turns.open()) {
    if (state !== "queued" && work.kind === "agent" && conversations.has(conversationId))
      turns.end(id, "failed", INTERRUPTED);
  }
}
