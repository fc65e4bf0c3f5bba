import { say } from "../../core/language/phrase.ts";
import type { Records } from "../../core/records.ts";
import type { Store } from "../../core/store/store.ts";
import { takeFromApps } from "../apps/privacy.ts";
import { Echoes, hasName } from "./echoes.ts";
import { removeNumbered } from "./folders.ts";
import {
  blankOutbox,
  type RemovalParts,
  removeAttachments,
  removeMessages,
  removeTranscript,
} from "./removal.ts";
import { LIST, paged, type Theirs } from "./theirs.ts";
import * as traces from "./traces.ts";

const INTERRUPTED = say`I had to stop, because someone's data was erased from this conversation. Please ask again.`;

const NO_ARGUMENTS = `'{"erased":true}'`;

/** What can be told from a row alone. Rows that others refer to, or that owners answer for, stay without their text. */
const OWN_ROWS = [
  `UPDATE audit SET arguments = ${NO_ARGUMENTS}, problem = NULL,
     needs = (SELECT json_group_array(json_object('scope', value ->> 'scope', 'resource', '')) FROM json_each(needs)),
     decided_by = iif(decided_by GLOB 'rule * (*', substr(decided_by, 1, instr(decided_by, ' (') - 1), decided_by)
   WHERE person_id IN them`,
  // By the row that stays, a quote of the card is still known for one, and so is not kept.
  `UPDATE approvals SET request = json_object('tool', request ->> 'tool', 'arguments', ${NO_ARGUMENTS},
                                              'needs', json_array(), 'calls', json_array(), 'stepsTaken', 0)
   WHERE id IN their_approvals`,
  `DELETE FROM approval_cards
   WHERE approval_id IN their_approvals OR outbox_id IN (SELECT id FROM outbox WHERE chat_id IN their_chats)`,
  "DELETE FROM changes WHERE asker_id IN them OR chat_id IN their_chats",
  "UPDATE turns SET direct_call = NULL WHERE asker_id IN them AND direct_call IS NOT NULL",
  "UPDATE tokens SET name = '#' || id, hash = NULL WHERE account IN their_accounts",
  "DELETE FROM devices WHERE account IN their_accounts",
  "DELETE FROM entry_requests WHERE chat_id IN their_chats",
  "DELETE FROM link_requests WHERE first IN their_accounts OR second IN their_accounts",
  "DELETE FROM integration_accounts WHERE person_id IN them",
  "DELETE FROM video_jobs WHERE turn_id IN their_turns",
  "DELETE FROM sign_ins WHERE person_id IN them",
  "UPDATE chats SET title = '' WHERE id IN their_chats",
];

/** Takes a person's words out of every table. `entries` are the texts of their memory elsewhere. Call it inside a write. */
export function eraseRows(
  theirs: Theirs,
  entries: readonly string[],
  now: number,
  parts: RemovalParts,
): void {
  const { store } = parts.records;
  const lines = traces.linesOutsideDirectChats(theirs);
  const quotes = traces.quotesOf(theirs, lines);
  const names = traces.namesOf(theirs);
  const chats = new Set(traces.chatsWith(theirs, [...lines, ...quotes]));
  const remembered = new Echoes([...entries, ...takeSchedules(theirs), ...takeFromApps(theirs)]);
  const conversations = new Set([
    ...traces.conversationsIn(store, [...chats]),
    ...traces.conversationsWith(store, remembered),
  ]);

  interrupt(parts.records, conversations, theirs.ids());
  blankOutbox(store, traces.outboxOf(theirs));
  for (const id of conversations) removeTranscript(parts, id, Number.MAX_SAFE_INTEGER);
  removeAttachments(parts, `id IN ${LIST}`, JSON.stringify(traces.quotedFiles(theirs, quotes)));
  removeMessages(parts, theirs.each(`SELECT id FROM ${traces.THEIR_MESSAGES}`));
  store.run(
    `UPDATE messages SET quote = NULL WHERE id IN ${LIST}`,
    JSON.stringify(quotes.map(({ id }) => id)),
  );

  const said = new Echoes(lines.filter(({ isAnswer }) => !isAnswer).map(({ text }) => text));
  const reached = chatsOf(store, conversations);
  eraseOwnLines(store, (line, chatId) => {
    if (chats.has(chatId) && names.some((name) => hasName(line, name))) return true;
    return remembered.areIn(line) || (reached.has(chatId) && said.areIn(line));
  });
  dropDiffs(store, remembered);

  removeNumbered(
    parts,
    "results",
    theirs.all("SELECT id, chat_id AS chatId FROM audit WHERE person_id IN them"),
  );
  for (const sql of OWN_ROWS) theirs.run(sql);
  // Someone who has never written is known by their id in the same way.
  theirs.run(
    "UPDATE accounts SET name = substr(address, instr(address, ':') + 1), erased_at = ? WHERE person_id IN them",
    now,
  );
}

/** Gives their names and texts, which Foyer has repeated wherever it confirmed or posted them. */
function takeSchedules(theirs: Theirs): string[] {
  theirs.run(
    "UPDATE chats SET title = '' WHERE id IN (SELECT chat_id FROM schedules WHERE author_id IN them)",
  );
  return theirs.each<string>(
    `DELETE FROM schedules WHERE author_id IN them
     RETURNING definition ->> 'name', coalesce(definition ->> '$.job.text', '')`,
  );
}

/** A turn that has begun holds its transcript in memory, and would go on sending it to the model. */
function interrupt({ turns }: Records, conversations: ReadonlySet<number>, people: readonly number[]): void {
  turns.cancel(({ askerId }) => people.includes(askerId));
  for (const { id, conversationId, state, directCall } of turns.open()) {
    if (state !== "queued" && !directCall && conversations.has(conversationId))
      turns.end(id, "failed", INTERRUPTED);
  }
}

function chatsOf(store: Store, conversations: ReadonlySet<number>): Set<number> {
  const rows = store.all<{ id: number }>(
    `SELECT chat_id AS id FROM sessions WHERE id IN (SELECT session_id FROM conversations WHERE id IN ${LIST})`,
    JSON.stringify([...conversations]),
  );
  return new Set(rows.map(({ id }) => id));
}

/** Foyer's answers to other people stay, but for the lines that tell of the person. */
function eraseOwnLines(store: Store, tellsOfThem: (line: string, chatId: number) => boolean): void {
  const tables = [
    { table: "messages", own: "author IS NULL", also: "" },
    { table: "outbox", own: "text != ''", also: ", parts = NULL" },
  ];
  for (const { table, own, also } of tables) {
    const sql = `SELECT id, chat_id AS chatId, text FROM ${table} WHERE id > ? AND ${own} ORDER BY id LIMIT 200`;
    const rows = paged<{ id: number; chatId: number; text: string }>((last) => store.all(sql, last?.id ?? 0));
    for (const { id, chatId, text } of rows) {
      const rewritten = text.replace(/^.+$/gm, (line) => (tellsOfThem(line, chatId) ? "[erased]" : line));
      if (rewritten !== text) store.run(`UPDATE ${table} SET text = ?${also} WHERE id = ?`, rewritten, id);
    }
  }
}

/** When someone else asked to correct or forget an entry, the request shows what the entry said. */
function dropDiffs(store: Store, remembered: Echoes): void {
  const sql = "SELECT id, request ->> 'detail' AS detail FROM approvals WHERE detail IS NOT NULL";
  for (const { id, detail } of store.all<{ id: string; detail: string }>(sql)) {
    if (remembered.areIn(detail))
      store.run("UPDATE approvals SET request = json_remove(request, '$.detail') WHERE id = ?", id);
  }
}
