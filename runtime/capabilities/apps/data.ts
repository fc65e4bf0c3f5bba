/** What apps hold of one person. */

import type { PersonQuery } from "../../core/data/person-query.ts";
import type { DataRules, SharedItem } from "../../core/data/rules.ts";

export const appsData: DataRules = {
  holdings: (person) => ({ cards: person.count("tasks WHERE title_by IN them OR notes_by IN them") }),
  export: (person) => [
    {
      name: "tasks.jsonl",
      about: "What you wrote on the task board, and the cards that are yours.",
      lines: cardLines(person),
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
function cardLines(person: PersonQuery): string[] {
  return person.each<string>(
    `SELECT json_object('workspace', workspace, 'id', id, 'title', iif(title_by IN them, title, NULL),
                        'notes', iif(notes_by IN them, notes, NULL), 'assigned_to_them', ${IS_FOR_THEM}) || char(10)
     FROM tasks WHERE title_by IN them OR notes_by IN them OR ${IS_FOR_THEM}`,
  );
}

/** A card goes with its title, unless someone else's notes are on it. Call it inside a write, while their name is still known. */
function eraseCards(person: PersonQuery): void {
  const changed = "version = version + 1, changes = changes + 1";
  for (const sql of [
    `UPDATE tasks SET notes = '', notes_by = NULL, ${changed} WHERE notes_by IN them`,
    "DELETE FROM tasks WHERE title_by IN them AND notes = ''",
    `UPDATE tasks SET title = '[erased]', title_by = NULL, ${changed} WHERE title_by IN them`,
    `UPDATE tasks SET assignee = '', ${changed} WHERE ${IS_FOR_THEM}`,
    "DELETE FROM app_showings WHERE person_id IN them",
  ])
    person.run(sql);
}

function cards(person: PersonQuery): SharedItem[] {
  const rows = person.all<{ workspace: string; text: string }>(
    `SELECT workspace, title AS text FROM tasks WHERE title_by IN them
     UNION ALL SELECT workspace, notes FROM tasks WHERE notes_by IN them`,
  );
  return rows.map(({ workspace, text }) => ({
    text,
    isSeenIn: (chat) => chat.workspace === workspace && !chat.external,
  }));
}
