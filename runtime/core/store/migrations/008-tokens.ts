/** A revoked token keeps its row, since the audit log names it. */
export const tokens = `
CREATE TABLE tokens (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  name        TEXT NOT NULL,
  hash        BLOB UNIQUE,
  account     TEXT NOT NULL REFERENCES accounts,
  chat_id     INTEGER NOT NULL REFERENCES chats,
  scopes      TEXT NOT NULL,
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER,
  used_at     INTEGER,
  revoked_at  INTEGER
) STRICT;
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;

ALTER TABLE sessions ADD COLUMN token_id INTEGER REFERENCES tokens;
`;
