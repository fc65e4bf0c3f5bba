/** The task board's cards, and the agent's latest call for each app and person, which that app's surface shows. */
export const apps = `
CREATE TABLE tasks (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace  TEXT NOT NULL,
  state      TEXT NOT NULL,
  place      INTEGER NOT NULL DEFAULT 0,
  title      TEXT NOT NULL,
  title_by   INTEGER REFERENCES people,
  notes      TEXT NOT NULL DEFAULT '',
  notes_by   INTEGER REFERENCES people,
  assignee   TEXT NOT NULL DEFAULT '',
  due        TEXT NOT NULL DEFAULT '',
  version    INTEGER NOT NULL DEFAULT 1,
  changes    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX tasks_in_order ON tasks (workspace, state, place, changes);

CREATE TABLE app_showings (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  app        TEXT NOT NULL,
  person_id  INTEGER NOT NULL REFERENCES people,
  workspace  TEXT NOT NULL,
  at         INTEGER NOT NULL,
  showing    TEXT NOT NULL
) STRICT;
CREATE INDEX app_showings_of ON app_showings (app, person_id, workspace);
`;
