/** A device's row begins as an invitation, with the hash of a code. Signing in swaps that for the hash of a secret. */
export const devices = `
CREATE TABLE devices (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  account     TEXT NOT NULL REFERENCES accounts,
  label       TEXT,
  hash        BLOB NOT NULL UNIQUE,
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER NOT NULL
) STRICT;

ALTER TABLE tokens ADD COLUMN is_companion INTEGER NOT NULL DEFAULT 0;
`;
