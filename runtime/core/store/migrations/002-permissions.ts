export const permissions = `
ALTER TABLE turns ADD COLUMN origin_id INTEGER REFERENCES turns;
ALTER TABLE turns ADD COLUMN approval_id TEXT;
ALTER TABLE turns ADD COLUMN direct_call TEXT;
ALTER TABLE turns ADD COLUMN steps_before INTEGER NOT NULL DEFAULT 0;

ALTER TABLE usage ADD COLUMN usd REAL NOT NULL DEFAULT 0;
ALTER TABLE usage ADD COLUMN day TEXT NOT NULL DEFAULT '';
CREATE INDEX usage_by_person ON usage (day, person_id);
CREATE INDEX usage_by_chat ON usage (day, chat_id);

ALTER TABLE outbox ADD COLUMN replaces INTEGER REFERENCES outbox;
ALTER TABLE outbox ADD COLUMN message_id TEXT;
CREATE INDEX outbox_by_turn ON outbox (turn_id) WHERE turn_id IS NOT NULL;

CREATE INDEX accounts_by_person ON accounts (person_id);

-- Relative to the folder of the chat's audience, as tools spell it.
UPDATE attachments SET path = substr(path, instr(path, '/inbox/') + 1) WHERE path IS NOT NULL;

CREATE TABLE grants (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  scope       TEXT NOT NULL,
  resource    TEXT NOT NULL,
  person_id   INTEGER REFERENCES people,
  role        TEXT,
  chat_id     INTEGER REFERENCES chats,
  until       INTEGER,
  granted_by  TEXT NOT NULL,
  created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_scope ON grants (scope, chat_id);

CREATE TABLE approvals (
  id               TEXT PRIMARY KEY,
  turn_id          INTEGER NOT NULL REFERENCES turns,
  asker_id         INTEGER NOT NULL REFERENCES people,
  chat_id          INTEGER NOT NULL REFERENCES chats,
  request          TEXT NOT NULL,
  state            TEXT NOT NULL DEFAULT 'pending',
  duration         TEXT,
  decided_by       TEXT,
  continuation_id  INTEGER REFERENCES turns,
  reminded         INTEGER NOT NULL DEFAULT 0,
  due_at           INTEGER NOT NULL,
  created_at       INTEGER NOT NULL,
  decided_at       INTEGER
) STRICT;
CREATE INDEX approvals_due ON approvals (due_at) WHERE state = 'pending';
CREATE INDEX approvals_by_asker ON approvals (asker_id) WHERE state = 'pending';
CREATE INDEX approvals_by_chat ON approvals (chat_id) WHERE state = 'pending';
CREATE INDEX approvals_by_turn ON approvals (turn_id);

CREATE TABLE approval_cards (
  approval_id  TEXT NOT NULL REFERENCES approvals,
  outbox_id    INTEGER NOT NULL REFERENCES outbox,
  PRIMARY KEY (approval_id, outbox_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE audit (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  at           INTEGER NOT NULL,
  origin_id    INTEGER NOT NULL REFERENCES turns,
  person_id    INTEGER NOT NULL REFERENCES people,
  chat_id      INTEGER NOT NULL REFERENCES chats,
  thread       TEXT NOT NULL,
  tool         TEXT NOT NULL,
  arguments    TEXT NOT NULL,
  needs        TEXT NOT NULL,
  approval_id  TEXT,
  decision     TEXT NOT NULL,
  decided_by   TEXT NOT NULL,
  outcome      TEXT,
  problem      TEXT
) STRICT;
CREATE INDEX audit_by_origin ON audit (origin_id);

CREATE TABLE changes (
  id          INTEGER PRIMARY KEY,
  origin_id   INTEGER NOT NULL REFERENCES turns,
  chat_id     INTEGER NOT NULL REFERENCES chats,
  thread      TEXT NOT NULL,
  asker_id    INTEGER NOT NULL REFERENCES people,
  label       TEXT NOT NULL,
  root        TEXT,
  relative    TEXT,
  before      BLOB,
  after_hash  TEXT
) STRICT;
CREATE INDEX changes_by_chat ON changes (chat_id);
CREATE INDEX changes_by_origin ON changes (origin_id);
`;
