import { LIST, type PersonQuery } from "../../core/data/person-query.ts";
import {
  blankOutbox,
  removeAttachments,
  removeMessages,
  removeNumbered,
  removeTranscript,
} from "../../core/data/removal.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { ErasurePlan } from "./erasure-plan.ts";
import type { PrivacyDeps } from "./folders.ts";
import { EARLIER_VERSIONS } from "./items.ts";
import { say } from "./phrases.ts";
import * as traces from "./traces.ts";

const INTERRUPTED = say`I had to stop, because someone's data was erased from this conversation. Please ask again.`;

const NO_ARGUMENTS = `'{"erased":true}'`;

const REWRITES = { messages: "text = ?", outbox: "text = ?, parts = NULL", turns: "result = ?" };

/** What can be told from a row alone. Rows that others refer to, or that owners answer for, stay without their text. */
const OWN_ROWS = [
  `UPDATE audit SET arguments = ${NO_ARGUMENTS}, problem = NULL, is_private = 0,
     needs = (SELECT json_group_array(json_object('scope', value ->> 'scope', 'resource', '')) FROM json_each(needs)),
     decided_by = iif(decided_by GLOB 'rule * (*', substr(decided_by, 1, instr(decided_by, ' (') - 1), decided_by)
   WHERE person_id IN them`,
  // By the row that stays, a quote of the card is still known for one, and so is not kept.
  `UPDATE waits SET request = json_object('tool', request ->> 'tool', 'arguments', ${NO_ARGUMENTS},
                                              'needs', json_array(), 'calls', json_array(), 'stepsTaken', 0)
   WHERE id IN their_approvals`,
  `DELETE FROM approval_cards
   WHERE approval_id IN their_approvals OR outbox_id IN (SELECT id FROM outbox WHERE chat_id IN their_chats)`,
  "DELETE FROM changes WHERE asker_id IN them OR chat_id IN their_chats",
  "UPDATE turns SET call = NULL, result = '', data = NULL WHERE asker_id IN them",
  "UPDATE turns SET result = '', data = NULL WHERE session_id IN (SELECT id FROM sessions WHERE chat_id IN their_chats)",
  "UPDATE tokens SET name = '#' || id, hash = NULL WHERE account IN their_accounts",
  "DELETE FROM devices WHERE account IN their_accounts",
  "DELETE FROM entry_requests WHERE chat_id IN their_chats",
  "DELETE FROM link_requests WHERE first IN their_accounts OR second IN their_accounts",
  "UPDATE chats SET title = '' WHERE id IN their_chats",
  `DELETE FROM ${EARLIER_VERSIONS}`,
];

/** Takes a person's words out of every table. Call it inside a write. */
export function eraseRows(person: PersonQuery, plan: ErasurePlan, now: number, deps: PrivacyDeps): void {
  const { store } = deps.repos;
  const conversations = new Set(plan.conversations.map(({ conversationId }) => conversationId));

  for (const rule of deps.rules) rule.erase?.(person);
  interrupt(deps.repos, conversations, person.ids());
  blankOutbox(store, plan.outbox);
  deps.repos.turns.clearResults(plan.notices);
  for (const id of conversations) removeTranscript(deps, id, Number.MAX_SAFE_INTEGER);
  removeAttachments(deps, `id IN ${LIST}`, JSON.stringify(traces.quotedFiles(person, plan.quotes)));
  removeMessages(deps, person.each(`SELECT id FROM ${traces.THEIR_MESSAGES}`));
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
