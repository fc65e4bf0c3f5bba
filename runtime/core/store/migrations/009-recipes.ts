/** A row is written before anything of its recipe, so that what a crash cut short can be taken back. */
export const recipes = `
CREATE TABLE recipes (
  workspace  TEXT NOT NULL,
  name       TEXT NOT NULL,
  state      TEXT NOT NULL,
  record     TEXT NOT NULL,
  PRIMARY KEY (workspace, name)
) STRICT;
`;
