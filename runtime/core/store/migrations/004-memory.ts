export const memory = `
ALTER TABLE chats ADD COLUMN workspace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE turns ADD COLUMN opens_thread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN merged_into INTEGER REFERENCES people;
ALTER TABLE accounts ADD COLUMN erased_at INTEGER;

DROP INDEX messages_by_chat;
CREATE INDEX messages_by_time ON messages (chat_id, sent_at);
CREATE INDEX messages_overheard ON messages (session_id) WHERE turn_id IS NULL AND imported = 0;
CREATE INDEX messages_quoting ON messages (chat_id) WHERE quote IS NOT NULL;

CREATE TABLE link_requests (
  code        TEXT PRIMARY KEY,
  first       TEXT NOT NULL REFERENCES accounts,
  second      TEXT REFERENCES accounts,
  agreed      TEXT,
  expires_at  INTEGER NOT NULL
) STRICT;

-- A row's id is its chat's id and then its message's, so that a chat is one range of the index.
DROP TABLE chat_index;
DROP TABLE chat_index_progress;
CREATE VIRTUAL TABLE chat_index USING fts5 (
  words, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TABLE chat_index_progress (indexed_through INTEGER NOT NULL) STRICT;
INSERT INTO chat_index_progress VALUES (0);
CREATE TABLE chat_index_edits (message_id INTEGER PRIMARY KEY) STRICT;
-- Which message ids a day's lines lie between, so that a span of time is one range of the index too.
CREATE TABLE chat_index_days (
  chat_id   INTEGER NOT NULL,
  day       INTEGER NOT NULL,
  first_id  INTEGER NOT NULL,
  last_id   INTEGER NOT NULL,
  lines     INTEGER NOT NULL,
  PRIMARY KEY (chat_id, day)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER chat_index_on_edit AFTER UPDATE OF text, quote ON messages BEGIN
  DELETE FROM chat_index WHERE rowid = (old.chat_id << 32) + old.id;
  INSERT OR IGNORE INTO chat_index_edits VALUES (old.id);
END;
CREATE TRIGGER chat_index_on_delete AFTER DELETE ON messages BEGIN
  DELETE FROM chat_index WHERE rowid = (old.chat_id << 32) + old.id;
  DELETE FROM chat_index_edits WHERE message_id = old.id;
END;

CREATE TABLE memory_files (
  id             INTEGER PRIMARY KEY,
  path           TEXT NOT NULL UNIQUE,
  folder         TEXT NOT NULL,
  stamp          TEXT NOT NULL,
  changed_at     INTEGER NOT NULL,
  author         TEXT,
  problem        TEXT,
  embedded_with  TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX memory_files_by_folder ON memory_files (folder, changed_at);
CREATE INDEX memory_files_unreadable ON memory_files (path) WHERE problem IS NOT NULL;

CREATE VIRTUAL TABLE memory_index USING fts5 (
  words, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
-- In these two, a row's id is its file's id and then the passage's number.
CREATE VIRTUAL TABLE memory_passage_index USING fts5 (
  words, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TABLE memory_vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL) STRICT;
`;
