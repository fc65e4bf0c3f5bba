export const provenance = `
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
`;
