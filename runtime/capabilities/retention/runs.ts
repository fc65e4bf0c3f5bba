/** What schedules and triggers did. What they posted is a message of the chat that got it, and stays with that. */
import { LIST } from "../privacy/theirs.ts";
import { remove } from "../schedules/controls.ts";
import { dropMessages } from "./said.ts";
import { type Sweep, UNFINISHED } from "./sweep.ts";

const HAS_UNSETTLED_POST = `EXISTS (SELECT 1 FROM schedule_posts CROSS JOIN outbox ON outbox.id = outbox_id
                                    WHERE run_id = schedule_runs.id AND outbox.state IN ('waiting', 'undelivered'))`;
const IS_OVER = `ended_at < @history AND NOT ${HAS_UNSETTLED_POST}`;

export async function sweepRuns(sweep: Sweep): Promise<void> {
  const { store, parts } = sweep;
  const scheduling = parts.scheduling.parts;

  await sweep.each(
    {
      table: "schedules",
      where: `state = 'finished' AND planned_at < @history AND NOT EXISTS (
                SELECT 1 FROM schedule_runs WHERE schedule_id = schedules.id AND (${IS_OVER}) IS NOT TRUE)`,
    },
    (list) => {
      for (const id of JSON.parse(list)) remove(scheduling.schedules.get(id), scheduling);
    },
  );

  // The next run is told what the last one with a result said, however long ago that was.
  await sweep.remove({
    table: "schedule_runs",
    where: `${IS_OVER} AND EXISTS (SELECT 1 FROM schedule_runs AS later
                                   WHERE later.schedule_id = schedule_runs.schedule_id AND later.id > schedule_runs.id
                                     AND (later.state = 'done' OR schedule_runs.state != 'done'))`,
  });

  // Each run has a session of its own.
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
