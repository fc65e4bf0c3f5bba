export const media = `
-- Null for a file that is no voice note. A turn waits for those of its own that are 'unheard'.
ALTER TABLE attachments ADD COLUMN voice TEXT;
ALTER TABLE attachments ADD COLUMN transcript TEXT;

CREATE TABLE video_jobs (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  turn_id      INTEGER NOT NULL REFERENCES turns,
  fingerprint  TEXT NOT NULL UNIQUE,
  seconds      INTEGER NOT NULL,
  url          TEXT,
  charged_at   INTEGER NOT NULL,
  ended        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX video_jobs_open ON video_jobs (id) WHERE ended = 0;
`;
