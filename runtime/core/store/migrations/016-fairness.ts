export const fairness = `
-- Embeddings are made outside any turn, and some are for no person or chat.
CREATE TABLE new_usage (
  turn_id        INTEGER REFERENCES turns,
  person_id      INTEGER REFERENCES people,
  chat_id        INTEGER REFERENCES chats,
  model          TEXT NOT NULL,
  input_tokens   INTEGER NOT NULL,
  cached_tokens  INTEGER NOT NULL,
  output_tokens  INTEGER NOT NULL,
  at             INTEGER NOT NULL,
  usd            REAL NOT NULL DEFAULT 0,
  day            TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO new_usage
  SELECT turn_id, person_id, chat_id, model, input_tokens, cached_tokens, output_tokens, at, usd, day FROM usage;
DROP TABLE usage;
ALTER TABLE new_usage RENAME TO usage;
CREATE INDEX usage_by_turn ON usage (turn_id);
CREATE INDEX usage_by_time ON usage (at);
CREATE INDEX usage_by_chat ON usage (day, chat_id);
-- A person's day is added up before every model call, from this index alone.
CREATE INDEX usage_by_person ON usage (day, person_id, chat_id, input_tokens, output_tokens, usd);

ALTER TABLE outbox ADD COLUMN yields INTEGER NOT NULL DEFAULT 0;

-- From now on, "since" is where the next catch-up begins.
UPDATE coverage SET since = max(since, until - 120000);

-- The last time that Foyer had no reason to doubt.
CREATE TABLE clock (
  id        INTEGER PRIMARY KEY CHECK (id = 1),
  known_at  INTEGER NOT NULL
) STRICT;
INSERT INTO clock SELECT 1, until FROM coverage ORDER BY until DESC LIMIT 1;
`;
