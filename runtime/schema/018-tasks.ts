/** A task can be steered, keeps a checklist, has helpers, and waits for more than decisions. */
export const tasks = `
-- These two are kept on a task's first turn.
ALTER TABLE turns RENAME COLUMN steps_before TO steps_taken;
ALTER TABLE turns ADD COLUMN plan TEXT;
-- The task that was under way when this turn's message came, and that it is meant for.
ALTER TABLE turns ADD COLUMN steers INTEGER;
-- Who wrote the message, where that was not the task's asker.
ALTER TABLE turns ADD COLUMN steerer_id INTEGER REFERENCES people;
-- The wait that a helper's report goes to.
ALTER TABLE turns ADD COLUMN helper_of TEXT;
CREATE INDEX turns_by_helper_of ON turns (helper_of) WHERE helper_of IS NOT NULL;
ALTER TABLE conversations ADD COLUMN is_helper INTEGER NOT NULL DEFAULT 0;
-- The conversation of the helper that made the call.
ALTER TABLE audit ADD COLUMN helper INTEGER;

UPDATE turns SET steps_taken = taken FROM (
  SELECT coalesce(origin_id, turns.id) AS task, max(request ->> 'stepsTaken') AS taken
  FROM waits JOIN turns ON turns.id = turn_id GROUP BY task)
WHERE id = task AND taken IS NOT NULL;

ALTER TABLE waits ADD COLUMN expires_at INTEGER NOT NULL DEFAULT 0;
-- What the model is to be told, until the continuation has begun.
ALTER TABLE waits ADD COLUMN outcome TEXT;
UPDATE waits SET expires_at = created_at + 86400000, request = json_remove(request, '$.stepsTaken');
CREATE INDEX waits_by_kind ON waits (kind) WHERE state = 'pending';

-- A preview now belongs to the task, and may be its status message.
UPDATE OR REPLACE previews SET turn_id = (SELECT coalesce(origin_id, id) FROM turns WHERE id = turn_id);
ALTER TABLE previews ADD COLUMN is_status INTEGER NOT NULL DEFAULT 0;
`;
