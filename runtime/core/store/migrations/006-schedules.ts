export const schedules = `
ALTER TABLE chats ADD COLUMN unattended TEXT;
ALTER TABLE outbox ADD COLUMN fallback_chat_id INTEGER REFERENCES chats;
ALTER TABLE outbox ADD COLUMN fallback_thread TEXT;

-- A trigger is a schedule that has no times.
CREATE TABLE schedules (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  trigger        TEXT UNIQUE,
  chat_id        INTEGER UNIQUE REFERENCES chats,
  author_id      INTEGER NOT NULL REFERENCES people,
  origin_id      INTEGER REFERENCES chats,
  definition     TEXT NOT NULL,
  state          TEXT NOT NULL DEFAULT 'active',
  pause_reason   TEXT,
  next_at        INTEGER,
  planned_at     INTEGER NOT NULL,
  busy           INTEGER NOT NULL DEFAULT 0,
  told_through   INTEGER NOT NULL DEFAULT 0,
  judged_after   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX schedules_due ON schedules (next_at) WHERE next_at IS NOT NULL AND NOT busy;
CREATE INDEX schedules_halted ON schedules (id) WHERE pause_reason IS NOT NULL;
CREATE INDEX schedules_by_author ON schedules (author_id);

CREATE TABLE schedule_runs (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  schedule_id  INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
  state        TEXT NOT NULL,
  due_at       INTEGER NOT NULL,
  occurrences  INTEGER NOT NULL DEFAULT 1,
  input        TEXT,
  fingerprint  TEXT,
  progress     TEXT,
  problem      TEXT,
  started_at   INTEGER NOT NULL,
  ended_at     INTEGER
) STRICT;
CREATE INDEX schedule_runs_by_schedule ON schedule_runs (schedule_id);
CREATE INDEX schedule_runs_open ON schedule_runs (schedule_id) WHERE ended_at IS NULL;

CREATE TABLE schedule_posts (
  outbox_id  INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
  run_id     INTEGER NOT NULL REFERENCES schedule_runs ON DELETE CASCADE
) STRICT;
CREATE INDEX schedule_posts_by_run ON schedule_posts (run_id);
`;
