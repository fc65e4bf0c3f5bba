/** What apps hold of one person. */
import type { DataRules, SharedItem } from "../../core/data/rules.ts";
import type { Theirs } from "../../core/data/theirs.ts";

export const appsData: DataRules = {
  holdings: (theirs) => ({ cards: theirs.count("tasks WHERE title_by IN them OR notes_by IN them") }),
  export: (theirs) => [
    {
      name: "tasks.jsonl",
      about: "What you wrote on the task board, and the cards that are yours.",
      lines: cardLines(theirs),
    },
  ],
  erase: eraseCards,
  sweep: (sweep) => sweep.remove({ table: "app_showings", where: "at < @message" }),
  shared: {
    scopePrefix: "tasks",
    items: cards,
    contextLine: { has: "is open beside this conversation", pattern: /^\[The app .*$/gm },
  },
};

/** A card keeps the name that its assignee had at the time. */
const IS_FOR_THEM = `(assignee != '' AND assignee COLLATE NOCASE IN (
  SELECT name FROM accounts WHERE person_id IN them
  UNION SELECT author FROM messages WHERE person_id IN them AND author IS NOT NULL))`;

/** The cards that they wrote or were given, without what others wrote there. */
function cardLines(theirs: Theirs): string[] {
  return theirs.each<string>(
    `SELECT json_object('workspace', workspace, 'id', id, 'title', iif(title_by IN them, title, NULL),
                        'notes', iif(notes_by IN them, notes, NULL), 'assigned_to_them', ${IS_FOR_THEM}) || char(10)
     FROM tasks WHERE title_by IN them OR notes_by IN them OR ${IS_FOR_THEM}`,
  );
}

/** A card goes with its title, unless someone else's notes are on it. Call it inside a write, while their name is still known. */
function eraseCards(theirs: Theirs): void {
  const changed = "version = version + 1, changes = changes + 1";
  for (const sql of [
    `UPDATE tasks SET notes = '', notes_by = NULL, ${changed} WHERE notes_by IN them`,
    "DELETE FROM tasks WHERE title_by IN them AND notes = ''",
    `UPDATE tasks SET title = '[erased]', title_by = NULL, ${changed} WHERE title_by IN them`,
    `UPDATE tasks SET assignee = '', ${changed} WHERE ${IS_FOR_THEM}`,
    "DELETE FROM app_showings WHERE person_id IN them",
  ])
    theirs.run(sql);
}

function cards(theirs: Theirs): SharedItem[] {
  const rows = theirs.all<{ workspace: string; text: string }>(
    `SELECT workspace, title AS text FROM tasks WHERE title_by IN them
     UNION ALL SELECT workspace, notes FROM tasks WHERE notes_by IN them`,
  );
  return rows.map(({ workspace, text }) => ({
    text,
    isSeenIn: (chat) => chat.workspace === workspace && !chat.external,
  }));
}
