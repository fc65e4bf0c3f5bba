/** What was said and sent, which goes only where `retention.messageDays` is set. */

import { DAY_MS } from "../../core/clock.ts";
import { LIST } from "../../core/data/person-query.ts";
import { blankOutbox, removeMessages, removeTranscript } from "../../core/data/removal.ts";
import { BATCH, type Sweep, UNFINISHED } from "../../core/data/sweep.ts";

export async function sweepSaid(sweep: Sweep): Promise<void> {
  await sweep.inBatches(0, (after) => messagesAfter(after, sweep));
  await sweep.inBatches(0, (after) => stepsAfter(after, sweep));
  await sweep.each(
    { table: "outbox", where: "created_at < @message AND text != '' AND state IN ('sent', 'dismissed')" },
    (list) => blankOutbox(sweep.store, JSON.parse(list)),
  );
}

/** With the search's count of each day that this empties. Call it inside a write. */
function dropMessages(rows: readonly OldMessage[], { deps, store }: Sweep): void {
  removeMessages(
    deps,
    rows.map(({ id }) => id),
  );
  for (const { chatId, sentAt } of rows) {
    store.run(
      `DELETE FROM chat_index_days WHERE chat_id = @chatId AND day = @day AND NOT EXISTS (
         SELECT 1 FROM messages WHERE chat_id = @chatId AND sent_at >= @day * ${DAY_MS} AND sent_at < (@day + 1) * ${DAY_MS})`,
      { chatId, day: Math.floor(sentAt / DAY_MS) },
    );
  }
}

interface OldMessage {
  readonly id: number;
  readonly chatId: number;
  readonly sentAt: number;
}

/** Chat by chat, since an import gives old messages new ids. */
function messagesAfter(chatId: number, sweep: Sweep): number | undefined {
  const rows = sweep.store.all<OldMessage>(
    `SELECT messages.id, chat_id AS chatId, sent_at AS sentAt FROM chats CROSS JOIN messages ON chat_id = chats.id
     WHERE chats.id > ? AND sent_at < ? AND (turn_id IS NULL OR turn_id NOT IN ${UNFINISHED})
     ORDER BY chats.id LIMIT ${BATCH}`,
    chatId,
    sweep.before.message,
  );
  dropMessages(rows, sweep);
  const last = rows.at(-1);
  // The last chat may have more.
  return last && last.chatId - 1;
}

function stepsAfter(id: number, sweep: Sweep): number | undefined {
  const old = sweep.store
    .all<{ id: number; conversationId: number; createdAt: number }>(
      `SELECT steps.id, steps.conversation_id AS conversationId, created_at AS createdAt
       FROM steps CROSS JOIN turns ON turns.id = turn_id WHERE steps.id > ? ORDER BY steps.id LIMIT ${BATCH}`,
      id,
    )
    .filter(({ createdAt }) => createdAt < sweep.before.message);
  const newest = new Map(old.map((step) => [step.conversationId, step.id]));
  for (const [conversationId, stepId] of newest) {
    if (!isInUse(conversationId, sweep))
      removeTranscript(sweep.deps, conversationId, endOfTurn(stepId, sweep));
  }
  return old.at(-1)?.id;
}

/** A turn that has begun holds its transcript in memory, and would write what was removed into a summary. */
function isInUse(conversationId: number, { store, before }: Sweep): boolean {
  const sql = `SELECT 1 FROM turns WHERE id IN ${UNFINISHED} AND +conversation_id = ?
               AND (state IN ('running', 'paused') OR created_at < ?)`;
  return store.get(sql, conversationId, before.message) !== undefined;
}

/** An id at or after the last step of a step's turn, and before the first of the next turn. */
function endOfTurn(stepId: number, { store }: Sweep): number {
  const next = store.get<{ id: number }>(
    `SELECT later.id FROM steps JOIN steps AS later USING (conversation_id)
     WHERE steps.id = ? AND later.id > steps.id AND later.turn_id != steps.turn_id ORDER BY later.id`,
    stepId,
  );
  return next ? next.id - 1 : Number.MAX_SAFE_INTEGER;
}

// What schedules and triggers did. What they posted is a message of the chat that got it, and stays with that.

/** Unattended work has a session for each run. What it posted is a message of the chat that got it, and stays. */
export async function sweepUnattended(sweep: Sweep): Promise<void> {
  const { store } = sweep;

  await sweep.each(
    {
      table: "sessions",
      where: `active_at < @history AND (SELECT unattended FROM chats WHERE id = chat_id) IS NOT NULL
              AND EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id
                          UNION ALL SELECT 1 FROM conversations CROSS JOIN steps ON conversation_id = conversations.id
                                    WHERE session_id = sessions.id)
              AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id AND id IN ${UNFINISHED})`,
      batch: 50,
    },
    (list) => {
      const sql = `SELECT id, chat_id AS chatId, sent_at AS sentAt FROM messages WHERE session_id IN ${LIST}`;
      dropMessages(store.all(sql, list), sweep);
      store.run(
        `DELETE FROM steps WHERE conversation_id IN (SELECT id FROM conversations WHERE session_id IN ${LIST})`,
        list,
      );
    },
  );
}
