export const skills = `
CREATE TABLE skills (
  workspace  TEXT NOT NULL,
  name       TEXT NOT NULL,
  enabled    INTEGER NOT NULL,
  chats      TEXT NOT NULL,
  origin     TEXT,
  PRIMARY KEY (workspace, name)
) STRICT, WITHOUT ROWID;
`;
