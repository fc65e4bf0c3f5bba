import { Refusal } from "../../../core/errors.ts";
import type { PermissionRequest } from "../../../core/permissions/request.ts";
import type { Store } from "../../../core/store/store.ts";
import { grouped } from "../../../core/text.ts";

export const COLUMNS = ["todo", "doing", "done", "archived"] as const;
export type Column = (typeof COLUMNS)[number];

/** As with `shared`, whoever is in a chat of the team's may read it. */
export const READ_TASKS: PermissionRequest = { scope: "tasks.read", resource: "", free: true };

export interface Card {
  readonly id: number;
  readonly title: string;
  readonly notes: string;
  readonly column: Column;
  readonly assignee: string;
  /** A date, or empty. */
  readonly due: string;
  /** It counts the changes of its title and notes. */
  readonly version: number;
}

export interface Change extends Partial<Omit<Card, "id">> {
  /** The card that it goes above. Null is the end of its column. */
  readonly before?: number | null;
}

const MAX_CARDS = 1000;
const ARCHIVED_SHOWN = 100;
const SELECT = `SELECT id, title, notes, state AS "column", assignee, due, version FROM tasks`;

/** Each workspace's cards. A change names only the fields that it sets, so two people's changes of one card both hold. */
export class Board {
  constructor(private readonly store: Store) {}

  /** In the order of their columns. Of the archived ones, the latest. */
  cards(workspace: string): Card[] {
    const inColumn = (column: Column): Card[] =>
      this.store.all(
        `${SELECT} WHERE workspace = ? AND state = ? ORDER BY place DESC LIMIT ?`,
        workspace,
        column,
        column === "archived" ? ARCHIVED_SHOWN : MAX_CARDS,
      );
    return COLUMNS.flatMap((column) => inColumn(column).reverse());
  }

  card(workspace: string, id: number): Card {
    const card = this.store.get<Card>(`${SELECT} WHERE workspace = ? AND id = ?`, workspace, id);
    if (!card) throw new Refusal(`There is no card #${id}. tasks_list shows them.`);
    return card;
  }

  stampOf(workspace: string): string {
    const sql = `SELECT printf('%d %d %d', count(*), max(id), total(changes)) AS stamp FROM tasks WHERE workspace = ?`;
    return this.store.one<{ stamp: string }>(sql, workspace).stamp;
  }

  /** This and the next two are called inside a write. */
  add(
    workspace: string,
    personId: number,
    { title, column = "todo", ...rest }: Change & Pick<Card, "title">,
  ): Card {
    const sql = "INSERT INTO tasks (workspace, title, title_by, state) VALUES (?, ?, ?, 'archived')";
    const { id } = this.store.run(sql, workspace, title, personId);
    return this.change(workspace, id, personId, { ...rest, column });
  }

  /** With a `version`, it refuses to write over a title or notes that someone has changed since. */
  change(workspace: string, id: number, personId: number, change: Change): Card {
    const card = this.card(workspace, id);
    const { title = card.title, notes = card.notes, assignee = card.assignee, due = card.due } = change;
    const { column = card.column, version = card.version, before } = change;
    const isReworded = title !== card.title || notes !== card.notes;
    if (isReworded && version !== card.version)
      throw new Refusal(`Someone has changed the text of card #${id} meanwhile. Read it again.`);
    if (card.column === "archived" && column !== "archived") this.checkRoom(workspace);

    this.store.run(
      `UPDATE tasks SET title_by = iif(title = @title, title_by, @personId), title = @title,
                        notes_by = iif(notes = @notes, notes_by, @personId), notes = @notes,
                        assignee = @assignee, due = @due, version = version + @step, changes = changes + 1
       WHERE id = @id`,
      { id, personId, title, notes, assignee, due, step: Number(isReworded) },
    );
    if (column !== card.column || before !== undefined) this.place(workspace, id, column, before ?? null);
    return this.card(workspace, id);
  }

  clear(): void {
    this.store.run("DELETE FROM tasks");
  }

  /** If the card that it was to go above has left the column meanwhile, it goes to the end. */
  private place(workspace: string, id: number, column: Column, before: number | null): void {
    const here = { workspace, column };
    const inColumn = "workspace = @workspace AND state = @column";
    const { place } = this.store.one<{ place: number }>(
      `SELECT coalesce(max(place) FILTER (WHERE id = @before), max(place) + 1, 0) AS place FROM tasks WHERE ${inColumn}`,
      { ...here, before },
    );
    this.store.run(`UPDATE tasks SET place = place + 1 WHERE ${inColumn} AND place >= @place`, {
      ...here,
      place,
    });
    this.store.run("UPDATE tasks SET state = ?, place = ? WHERE id = ?", column, place, id);
  }

  private checkRoom(workspace: string): void {
    const sql = "SELECT count(*) AS count FROM tasks WHERE workspace = ? AND state != 'archived'";
    if (this.store.one<{ count: number }>(sql, workspace).count >= MAX_CARDS)
      throw new Refusal(`The board holds ${grouped(MAX_CARDS)} cards, which is its limit. Archive some.`);
  }
}
