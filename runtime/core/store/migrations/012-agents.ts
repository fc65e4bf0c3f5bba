/** The agent that was chosen for a chat or thread, and the one that a schedule or a caller asked for. */
export const agents = `
ALTER TABLE sessions ADD COLUMN agent TEXT;
ALTER TABLE turns ADD COLUMN agent TEXT;
`;
