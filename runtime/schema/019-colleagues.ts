/** People have profiles and can be asked questions, and a schedule for the end of a month skips no month. */
export const colleagues = `
-- What the platform says of an account, and what its person has chosen.
ALTER TABLE accounts ADD COLUMN aliases TEXT;
ALTER TABLE accounts ADD COLUMN timezone TEXT;
ALTER TABLE accounts ADD COLUMN language TEXT;
ALTER TABLE people ADD COLUMN timezone TEXT;
ALTER TABLE people ADD COLUMN language TEXT;

-- A group may let its people in, but never someone who was removed or declined.
ALTER TABLE chats ADD COLUMN admits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN turned_away INTEGER NOT NULL DEFAULT 0;
-- Set until an import that was asked for in a chat has ended.
ALTER TABLE chats ADD COLUMN import_since INTEGER;

CREATE TABLE questions (
  id          INTEGER PRIMARY KEY,
  wait_id     TEXT NOT NULL REFERENCES waits ON DELETE CASCADE,
  person_id   INTEGER NOT NULL REFERENCES people,
  state       TEXT NOT NULL,
  answer      TEXT,
  outbox_id   INTEGER REFERENCES outbox ON DELETE SET NULL,
  reminder_id INTEGER REFERENCES outbox ON DELETE SET NULL,
  asked_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX questions_by_wait ON questions (wait_id);
CREATE INDEX questions_by_person ON questions (person_id, asked_at);
CREATE INDEX questions_by_outbox ON questions (outbox_id);
CREATE INDEX questions_by_reminder ON questions (reminder_id);

-- The 29th, 30th or 31st of every month becomes the last of the days from the 28th to that one.
WITH
  fields (id, minute, rest) AS (
    SELECT id, substr(cron, 1, instr(cron, ' ') - 1), substr(cron, instr(cron, ' ') + 1)
    FROM (SELECT id, definition ->> '$.timing.cron' AS cron FROM schedules)),
  monthly (id, minute, hour, day) AS (
    SELECT id, minute, substr(rest, 1, length(rest) - 7), CAST(substr(rest, -6, 2) AS INTEGER) FROM fields
    WHERE substr(rest, -7) IN (' 29 * *', ' 30 * *', ' 31 * *'))
UPDATE schedules SET definition = json_set(json_remove(definition, '$.timing.cron'),
  '$.timing.rule', 'FREQ=MONTHLY;BYMONTHDAY=' || substr('28,29,30,31', 1, 3 * (day - 27) - 1) || ';BYSETPOS=-1',
  '$.timing.firstDay', '2026-01-01',
  '$.timing.times', json_array(printf('%02d:%02d', hour, minute)))
FROM monthly
WHERE monthly.id = schedules.id AND minute || hour NOT GLOB '*[^0-9]*';
`;
