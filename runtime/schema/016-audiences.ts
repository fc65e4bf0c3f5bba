export const audiences = `
-- The last message from before a group turned external, and a JSON list of the outsiders whom its platform has reported.
ALTER TABLE chats ADD COLUMN set_aside_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN known_outsiders TEXT NOT NULL DEFAULT '[]';
-- The platform made it external, and no owner has since.
ALTER TABLE chats ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;

-- A message that shows someone's call to whoever decides it.
ALTER TABLE outbox ADD COLUMN shows_call INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET shows_call = 1
WHERE id IN (SELECT outbox_id FROM approval_cards) OR replaces IN (SELECT outbox_id FROM approval_cards);
CREATE INDEX outbox_showing_calls ON outbox (chat_id, message_id) WHERE shows_call;

-- The memory entries that a step put before the model. \`author\` is an account, and \`stamp\` the file's at the time.
CREATE TABLE step_sources (
  id               INTEGER PRIMARY KEY,
  step_id          INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
  conversation_id  INTEGER NOT NULL,
  name             TEXT NOT NULL,
  stamp            TEXT NOT NULL,
  author           TEXT,
  text             TEXT NOT NULL
) STRICT;
CREATE INDEX step_sources_by_step ON step_sources (step_id);
CREATE INDEX step_sources_by_conversation ON step_sources (conversation_id, name, stamp);

-- Earlier steps name their entries only in their text. Such a row has no name, and all that was shown as its text.
INSERT INTO step_sources (step_id, conversation_id, name, stamp, text)
SELECT id, conversation_id, '', '', substr(rest, 1, instr(rest, char(10) || '</memory>') - 1)
FROM (SELECT id, conversation_id, substr(entry ->> 'text', instr(entry ->> 'text', '<memory>') + 9) AS rest
      FROM steps WHERE instr(entry, '\\n<memory>\\n(') AND entry ->> 'role' = 'user')
UNION ALL
SELECT id, conversation_id, '', '', entry ->> 'text' FROM steps
WHERE turn_id IN (SELECT origin_id FROM audit WHERE tool IN ('memory_search', 'memory_read'))
  AND entry ->> 'role' = 'tool' AND entry ->> 'text' GLOB '(*';

-- An answer as it was given, once \`entry\` has lost what it took from a memory entry.
ALTER TABLE steps ADD COLUMN original TEXT;
ALTER TABLE conversations ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

ALTER TABLE audit ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;
UPDATE audit SET is_private = 1
WHERE person_id = (SELECT home.person_id FROM chats JOIN chats AS home ON home.id = coalesce(chats.unattended ->> 'standsFor', chats.id)
                   WHERE chats.id = chat_id) AND NOT EXISTS (
  SELECT 1 FROM (SELECT value ->> 'scope' AS scope, value ->> 'resource' AS resource FROM json_each(needs))
  WHERE NOT (scope GLOB 'schedules.*' OR scope = 'tools.search'
    OR (scope GLOB 'files.*' OR scope GLOB 'memory.*') AND resource NOT GLOB 'shared/*' AND resource NOT GLOB 'skills/*'
    OR scope GLOB 'chat.*' AND resource IN (SELECT address FROM accounts WHERE accounts.person_id = audit.person_id)));
CREATE INDEX audit_of_chat_reads ON audit (at) WHERE tool IN ('chat_search', 'chat_read');

-- A schedule's name can be a private reminder's text.
UPDATE chats SET title = address WHERE unattended ->> 'standsFor' IN (SELECT id FROM chats WHERE person_id IS NOT NULL);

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
