import type { Store } from "../store/store.ts";
import type { Entry, Step, Transcript } from "./transcript.ts";

/** A session's memory, from one `/new` to the next. Summarising hides steps from the model and deletes none. */
export class Conversations {
  constructor(private readonly store: Store) {}

  current(sessionId: number): number {
    return this.newest(sessionId) ?? this.begin(sessionId, 0);
  }

  newest(sessionId: number): number | undefined {
    const sql = "SELECT id FROM conversations WHERE session_id = ? ORDER BY id DESC";
    return this.store.get<{ id: number }>(sql, sessionId)?.id;
  }

  /** Starts afresh. Messages up to `heardThrough` are not offered to the model as context. */
  begin(sessionId: number, heardThrough: number): number {
    return this.store.run(
      "INSERT INTO conversations (session_id, heard_through) VALUES (?, ?)",
      sessionId,
      heardThrough,
    ).id;
  }

  /** Starts afresh in every thread of a chat. Lines that were only overheard are still offered. */
  beginAllIn(chatId: number): void {
    this.store.run(
      `INSERT INTO conversations (session_id, heard_through)
       SELECT session_id, max(heard_through) FROM conversations
       WHERE session_id IN (SELECT id FROM sessions WHERE chat_id = ?) GROUP BY session_id`,
      chatId,
    );
  }

  transcript(id: number): Transcript {
    const { summary, through } = this.store.one<{ summary: string; through: number }>(
      "SELECT summary, summarised_through AS through FROM conversations WHERE id = ?",
      id,
    );
    const rows = this.store.all<{ id: number; entry: string }>(
      "SELECT id, entry FROM steps WHERE conversation_id = ? AND id > ? ORDER BY id",
      id,
      through,
    );
    return { summary, steps: rows.map((row) => ({ id: row.id, entry: JSON.parse(row.entry) })) };
  }

  append(id: number, turnId: number, entry: Entry): Step {
    const step = this.store.run(
      "INSERT INTO steps (conversation_id, turn_id, entry) VALUES (?, ?, ?)",
      id,
      turnId,
      JSON.stringify(entry),
    );
    return { id: step.id, entry };
  }

  discard(id: number): void {
    this.store.run("DELETE FROM steps WHERE conversation_id = ?", id);
  }

  summarise(id: number, summary: string, through: number): void {
    this.store.run(
      "UPDATE conversations SET summary = ?, summarised_through = ? WHERE id = ?",
      summary,
      through,
      id,
    );
  }

  /** The id of the last message that the model has been shown. */
  heardThrough(id: number): number {
    return this.store.one<{ id: number }>("SELECT heard_through AS id FROM conversations WHERE id = ?", id)
      .id;
  }

  markHeard(id: number, messageId: number): void {
    this.store.run("UPDATE conversations SET heard_through = ? WHERE id = ?", messageId, id);
  }
}
