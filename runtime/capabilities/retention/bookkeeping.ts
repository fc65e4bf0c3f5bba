/** Foyer's records of its own work. A row goes only when nothing that stays refers to it. */

import { DAY_MS } from "../../core/clock.ts";
import { LIST } from "../../core/data/person-query.ts";
import type { DataRules } from "../../core/data/rules.ts";
import { type Sweep, UNFINISHED } from "../../core/data/sweep.ts";

/** Erasing a person goes by these rows to find what was posted for them, and the transcripts that read their words. */
function leadsToWords(rules: readonly DataRules[]): string {
  const scopes = ['"chat.read"', ...rules.flatMap(({ shared }) => (shared ? `"${shared.scopePrefix}.` : []))];
  return `at >= @message AND decision = 'allowed' AND (
    tool = 'chat_post' OR (${scopes.map((scope) => `instr(needs, '${scope}')`).join(" OR ")}) AND EXISTS (
      SELECT 1 FROM turns CROSS JOIN steps USING (conversation_id) WHERE turns.id = audit.origin_id))`;
}

/** A channel that has been away catches up from where it left off, and is sent the last of that again. */
const MAY_COME_AGAIN = `EXISTS (SELECT 1 FROM coverage WHERE instr(key, source || ' ') = 1 AND at > min(since, until) - ${DAY_MS})`;

const HAS_NO_MESSAGES = "NOT EXISTS (SELECT 1 FROM messages WHERE messages.session_id = sessions.id)";

const IS_SPENT = `active_at < @history AND thread != '' AND sessions.model IS NULL AND sessions.agent IS NULL
  AND ${HAS_NO_MESSAGES}`;

export async function sweepBookkeeping(sweep: Sweep, rules: readonly DataRules[]): Promise<void> {
  // A signed webhook can be replayed by whoever has seen it, so its receipt is kept for longer.
  await sweep.remove({
    table: "receipts",
    key: "key",
    where: `at < @history AND (key NOT GLOB 'hook *' OR at < @audit) AND NOT ${MAY_COME_AGAIN}`,
  });
  await sweep.remove({
    table: "usage",
    where: `at < @usage AND (turn_id IS NULL OR turn_id NOT IN ${UNFINISHED})`,
  });
  await sweep.remove({
    table: "audit",
    where: `at < @audit AND origin_id NOT IN ${UNFINISHED} AND NOT (${leadsToWords(rules)})`,
  });
  await sweepWaits(sweep);
  await sweep.remove({
    table: "outbox",
    where: `state IN ('sent', 'dismissed') AND coalesce(settled_at, created_at) < @history
            AND (turn_id IS NULL OR turn_id NOT IN ${UNFINISHED}) AND ${sweep.unreferenced("outbox")}`,
  });
  await sweepTurns(sweep);
}

function sweepWaits(sweep: Sweep): Promise<void> {
  const { store } = sweep;
  const where = `decided_at < @audit
                 AND (SELECT coalesce(origin_id, id) FROM turns WHERE id = turn_id) NOT IN ${UNFINISHED}`;
  return sweep.each({ table: "waits", key: "id", where }, (list) => {
    store.run(
      `UPDATE turns SET wait_id = NULL WHERE id IN (SELECT continuation_id FROM waits WHERE id IN ${LIST})`,
      list,
    );
    store.run(`DELETE FROM approval_cards WHERE approval_id IN ${LIST}`, list);
    store.run(`DELETE FROM waits WHERE id IN ${LIST}`, list);
  });
}

/** Turns, conversations and threads of which nothing is left. */
async function sweepTurns(sweep: Sweep): Promise<void> {
  await sweep.each(
    {
      table: "turns",
      where: `(ended_at < @history OR created_at < @message) AND result != '' AND id NOT IN ${UNFINISHED}`,
    },
    (list) => sweep.deps.repos.turns.clearResults(JSON.parse(list)),
  );
  // Erasing knows the result of a typed call only by its turn, so among messages a turn lasts as long as they do.
  await sweep.remove({
    table: "turns",
    where: `ended_at < @history
            AND (ended_at < @message OR (SELECT ${HAS_NO_MESSAGES} FROM sessions WHERE id = turns.session_id))
            AND ${sweep.unreferenced("turns")}`,
  });

  // The newest row of each table stays, so that no id is given out twice. Without its session's newest
  // conversation, an older one would be the current one again.
  const other = "SELECT 1 FROM conversations AS other WHERE other.session_id = conversations.session_id";
  await sweep.remove({
    table: "conversations",
    where: `${sweep.unreferenced("conversations")} AND id < (SELECT max(id) FROM conversations)
            AND (EXISTS (${other} AND other.id > conversations.id)
                 OR NOT EXISTS (${other} AND other.id < conversations.id)
                    AND (SELECT ${IS_SPENT} FROM sessions WHERE id = conversations.session_id))`,
  });
  await sweep.remove({
    table: "sessions",
    where: `${IS_SPENT} AND ${sweep.unreferenced("sessions")} AND id < (SELECT max(id) FROM sessions)`,
  });
}
