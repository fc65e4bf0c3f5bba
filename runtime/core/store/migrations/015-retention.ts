/** Deleting a row makes SQLite look for those that refer to it, which without an index means reading their table. */
export const retention = `
CREATE INDEX turns_by_origin ON turns (origin_id) WHERE origin_id IS NOT NULL;
CREATE INDEX turns_by_conversation ON turns (conversation_id);
CREATE INDEX approvals_by_continuation ON approvals (continuation_id) WHERE continuation_id IS NOT NULL;
CREATE INDEX approval_cards_by_outbox ON approval_cards (outbox_id);
CREATE INDEX outbox_by_replaced ON outbox (replaces) WHERE replaces IS NOT NULL;
CREATE INDEX video_jobs_by_turn ON video_jobs (turn_id);
`;
