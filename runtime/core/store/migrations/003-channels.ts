export const channels = `
CREATE TABLE channel_notes (
  channel  TEXT NOT NULL,
  key      TEXT NOT NULL,
  value    TEXT NOT NULL,
  PRIMARY KEY (channel, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE send_windows (
  address    TEXT PRIMARY KEY,
  opened_at  INTEGER NOT NULL,
  sends      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX messages_by_platform_id ON messages (platform_id, chat_id) WHERE platform_id IS NOT NULL;
`;
