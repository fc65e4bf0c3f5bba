/**
 * `set_aside_through` is the last message from before a group turned external, and `known_outsiders` a JSON list of
 * those whom its platform has reported. `unconfirmed` says that the platform made it external, and no owner has since.
 * `shows_call` marks a message that shows someone's call to whoever decides it.
 */
export const audiences = `
ALTER TABLE chats ADD COLUMN set_aside_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN known_outsiders TEXT NOT NULL DEFAULT '[]';
ALTER TABLE chats ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE outbox ADD COLUMN shows_call INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET shows_call = 1
WHERE id IN (SELECT outbox_id FROM approval_cards) OR replaces IN (SELECT outbox_id FROM approval_cards);
CREATE INDEX outbox_showing_calls ON outbox (chat_id, message_id) WHERE shows_call;
`;
