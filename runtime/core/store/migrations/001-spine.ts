/** Times are milliseconds since the epoch. AUTOINCREMENT marks ids that are remembered elsewhere. */
export const spine = `
CREATE TABLE people (
  id    INTEGER PRIMARY KEY AUTOINCREMENT,
  role  TEXT
) STRICT;

CREATE TABLE accounts (
  address    TEXT PRIMARY KEY,
  person_id  INTEGER NOT NULL REFERENCES people,
  name       TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE chats (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  address         TEXT NOT NULL,
  former_address  TEXT,
  platform        TEXT NOT NULL,
  title           TEXT NOT NULL,
  person_id       INTEGER REFERENCES people,
  account         TEXT REFERENCES accounts,
  mode            TEXT,
  external        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX chats_by_address ON chats (address);
CREATE INDEX chats_by_former_address ON chats (former_address) WHERE former_address IS NOT NULL;
CREATE INDEX chats_by_account ON chats (account) WHERE account IS NOT NULL;

CREATE TABLE entry_requests (
  code        TEXT PRIMARY KEY,
  chat_id     INTEGER NOT NULL UNIQUE REFERENCES chats,
  declined    INTEGER NOT NULL DEFAULT 0,
  told_at     INTEGER,
  expires_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE claim (
  code  TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
  id         INTEGER PRIMARY KEY,
  chat_id    INTEGER NOT NULL REFERENCES chats,
  thread     TEXT NOT NULL,
  model      TEXT,
  active_at  INTEGER NOT NULL,
  UNIQUE (chat_id, thread)
) STRICT;

CREATE TABLE receipts (
  key  TEXT PRIMARY KEY,
  at   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE coverage (
  source  TEXT PRIMARY KEY,
  since   INTEGER NOT NULL,
  until   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE messages (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id         INTEGER NOT NULL REFERENCES chats,
  session_id      INTEGER NOT NULL REFERENCES sessions,
  turn_id         INTEGER REFERENCES turns,
  platform_id     TEXT,
  person_id       INTEGER REFERENCES people,
  author          TEXT,
  text            TEXT NOT NULL,
  quote           TEXT,
  forwarded_from  TEXT,
  sent_at         INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id);
CREATE INDEX messages_by_session ON messages (session_id);
CREATE INDEX messages_by_turn ON messages (turn_id) WHERE turn_id IS NOT NULL;

CREATE TABLE attachments (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  message_id  INTEGER NOT NULL REFERENCES messages,
  ref         TEXT NOT NULL,
  name        TEXT NOT NULL,
  media_type  TEXT NOT NULL,
  path        TEXT,
  problem     TEXT
) STRICT;
CREATE INDEX attachments_by_message ON attachments (message_id);
CREATE INDEX attachments_pending ON attachments (id) WHERE path IS NULL AND problem IS NULL;

CREATE TABLE conversations (
  id                  INTEGER PRIMARY KEY,
  session_id          INTEGER NOT NULL REFERENCES sessions,
  summary             TEXT NOT NULL DEFAULT '',
  summarised_through  INTEGER NOT NULL DEFAULT 0,
  heard_through       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX conversations_by_session ON conversations (session_id);

CREATE TABLE turns (
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id       INTEGER NOT NULL REFERENCES sessions,
  conversation_id  INTEGER NOT NULL REFERENCES conversations,
  asker_id         INTEGER NOT NULL REFERENCES people,
  asker_role       TEXT NOT NULL,
  reply_to         TEXT,
  model            TEXT,
  album            TEXT,
  state            TEXT NOT NULL DEFAULT 'queued',
  crashes          INTEGER NOT NULL DEFAULT 0,
  started_call     TEXT,
  ready_at         INTEGER NOT NULL,
  created_at       INTEGER NOT NULL,
  ended_at         INTEGER
) STRICT;
CREATE INDEX turns_open ON turns (session_id) WHERE ended_at IS NULL;

CREATE TABLE steps (
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation_id  INTEGER NOT NULL REFERENCES conversations,
  turn_id          INTEGER NOT NULL REFERENCES turns,
  entry            TEXT NOT NULL
) STRICT;
CREATE INDEX steps_by_conversation ON steps (conversation_id);

CREATE TABLE usage (
  turn_id        INTEGER NOT NULL REFERENCES turns,
  person_id      INTEGER NOT NULL REFERENCES people,
  chat_id        INTEGER NOT NULL REFERENCES chats,
  model          TEXT NOT NULL,
  input_tokens   INTEGER NOT NULL,
  cached_tokens  INTEGER NOT NULL,
  output_tokens  INTEGER NOT NULL,
  at             INTEGER NOT NULL
) STRICT;
CREATE INDEX usage_by_turn ON usage (turn_id);
CREATE INDEX usage_by_time ON usage (at);

CREATE TABLE outbox (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  key         TEXT NOT NULL,
  chat_id     INTEGER NOT NULL REFERENCES chats,
  thread      TEXT NOT NULL,
  kind        TEXT NOT NULL,
  text        TEXT NOT NULL,
  reply_to    TEXT,
  turn_id     INTEGER REFERENCES turns,
  buttons     TEXT,
  parts       TEXT,
  sent_parts  INTEGER NOT NULL DEFAULT 0,
  state       TEXT NOT NULL DEFAULT 'waiting',
  problem     TEXT,
  created_at  INTEGER NOT NULL,
  settled_at  INTEGER
) STRICT;
CREATE INDEX outbox_waiting ON outbox (chat_id) WHERE state = 'waiting';
CREATE INDEX outbox_undelivered ON outbox (id) WHERE state = 'undelivered';

CREATE TABLE outbox_files (
  outbox_id   INTEGER PRIMARY KEY REFERENCES outbox,
  name        TEXT NOT NULL,
  media_type  TEXT NOT NULL,
  content     BLOB NOT NULL
) STRICT;

CREATE TABLE previews (
  turn_id     INTEGER PRIMARY KEY REFERENCES turns,
  chat_id     INTEGER NOT NULL REFERENCES chats,
  key         TEXT NOT NULL,
  message_id  TEXT,
  posted_at   INTEGER NOT NULL
) STRICT;

CREATE VIRTUAL TABLE chat_index USING fts5 (
  chat, words, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE chat_index_progress (
  chat_id          INTEGER PRIMARY KEY REFERENCES chats,
  indexed_through  INTEGER NOT NULL
) STRICT;
`;
