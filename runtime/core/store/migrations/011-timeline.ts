export const timeline = `
CREATE INDEX sessions_by_activity ON sessions (chat_id, token_id, active_at);
CREATE INDEX turns_by_session ON turns (session_id);
CREATE INDEX steps_by_turn ON steps (turn_id);
CREATE INDEX outbox_notes ON outbox (chat_id, thread) WHERE turn_id IS NULL;
`;
