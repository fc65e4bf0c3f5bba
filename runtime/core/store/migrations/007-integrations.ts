export const integrations = `
-- Without a person, a row is the team's. No key is unique, since linking two accounts can bring two rows together.
CREATE TABLE integration_accounts (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  server         TEXT NOT NULL,
  person_id      INTEGER REFERENCES people,
  address        TEXT NOT NULL,
  credentials    BLOB,
  refused_under  TEXT,
  listed_under   TEXT,
  tools          TEXT
) STRICT;
CREATE INDEX integration_accounts_by_server ON integration_accounts (server, person_id);

CREATE TABLE sign_ins (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  state_hash  TEXT NOT NULL UNIQUE,
  server      TEXT NOT NULL,
  person_id   INTEGER REFERENCES people,
  address     TEXT NOT NULL,
  attempt     BLOB NOT NULL,
  answer      BLOB,
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER NOT NULL
) STRICT;
`;
