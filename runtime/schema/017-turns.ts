/** A turn says who makes it and where its result goes, and keeps that result. An approval is one kind of wait. */
export const turns = `
ALTER TABLE turns RENAME COLUMN direct_call TO call;
ALTER TABLE turns RENAME COLUMN approval_id TO wait_id;
-- The label of the program that makes it. Null for a person.
ALTER TABLE turns ADD COLUMN program TEXT;
ALTER TABLE turns ADD COLUMN verbatim INTEGER NOT NULL DEFAULT 0;
-- 'chat', 'caller' or 'handler'.
ALTER TABLE turns ADD COLUMN deliver_to TEXT NOT NULL DEFAULT 'chat';
ALTER TABLE turns ADD COLUMN handler TEXT;
ALTER TABLE turns ADD COLUMN result TEXT NOT NULL DEFAULT '';
ALTER TABLE turns ADD COLUMN data TEXT;

UPDATE turns SET result = outbox.text FROM outbox WHERE outbox.turn_id = turns.id;
UPDATE turns SET deliver_to = 'caller' FROM sessions JOIN chats ON chats.id = chat_id
WHERE sessions.id = session_id AND (token_id IS NOT NULL OR account = 'local:owner');
UPDATE turns SET verbatim = 1 WHERE call ->> 'id' = 'by hand';
UPDATE turns SET program = 'token:' || token_id, verbatim = call IS NOT NULL FROM sessions JOIN tokens ON tokens.id = token_id
WHERE sessions.id = session_id AND NOT is_companion;
UPDATE turns SET program = address, deliver_to = 'handler', handler = 'schedule' FROM sessions JOIN chats ON chats.id = chat_id
WHERE sessions.id = session_id AND unattended IS NOT NULL;
UPDATE turns SET deliver_to = 'handler', handler = 'app' WHERE call ->> 'id' = 'app' OR call ->> 'name' = 'app_allow' AND call ->> 'id' = 'typed';
UPDATE turns SET program = 'app:' || (call ->> '$.app.name'), verbatim = 1, call = json_remove(call, '$.app')
WHERE call -> 'app' IS NOT NULL;

UPDATE schedules SET definition = replace(definition, '"isErrand":', '"isOneOff":');

ALTER TABLE approvals RENAME TO waits;
ALTER TABLE waits ADD COLUMN kind TEXT NOT NULL DEFAULT 'decision';
UPDATE waits SET kind = 'sign-in', request = json_set(json_remove(request, '$.connection'),
  '$.allowed', json_object('by', request ->> '$.connection.allowedBy', 'attempts', request ->> '$.connection.tries'),
  '$.subject', json_remove(request -> 'connection', '$.allowedBy', '$.tries'))
WHERE request -> 'connection' IS NOT NULL;

DROP INDEX approvals_due;
DROP INDEX approvals_by_asker;
DROP INDEX approvals_by_chat;
DROP INDEX approvals_by_turn;
DROP INDEX approvals_by_continuation;
CREATE INDEX waits_due ON waits (due_at) WHERE state = 'pending';
CREATE INDEX waits_by_asker ON waits (asker_id) WHERE state = 'pending';
CREATE INDEX waits_by_chat ON waits (chat_id) WHERE state = 'pending';
CREATE INDEX waits_by_turn ON waits (turn_id);
CREATE INDEX waits_by_continuation ON waits (continuation_id) WHERE continuation_id IS NOT NULL;
`;
