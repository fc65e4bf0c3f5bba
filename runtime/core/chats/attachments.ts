import type { Store } from "../store/store.ts";

/** With neither a path nor a problem, it has yet to be downloaded. */
export interface StoredAttachment {
  readonly id: number;
  readonly messageId: number;
  readonly chatId: number;
  readonly turnId: number | null;
  /** Opaque here: the channel's handle on the file. */
  readonly ref: string;
  readonly name: string;
  readonly mediaType: string;
  /** In the folder of the chat's audience. */
  readonly path: string | null;
  readonly problem: string | null;
  /** Text that a model is shown in place of the file. It is also part of the message's text. */
  readonly transcript: string | null;
}

export interface NewAttachment {
  readonly ref: string;
  readonly name: string;
  readonly mediaType: string;
}

// CROSS JOIN makes SQLite start from the few pending files, not from all of a session's messages.
const SELECT = `SELECT attachments.id, message_id AS messageId, chat_id AS chatId, turn_id AS turnId, ref, name,
                       media_type AS mediaType, path, problem, transcript
                FROM attachments CROSS JOIN messages ON messages.id = message_id`;
const PENDING = "path IS NULL AND problem IS NULL";

export class Attachments {
  constructor(private readonly store: Store) {}

  /** Gives its id. */
  add(messageId: number, { ref, name, mediaType }: NewAttachment, problem?: string): number {
    const sql = "INSERT INTO attachments (message_id, ref, name, media_type, problem) VALUES (?, ?, ?, ?, ?)";
    return this.store.run(sql, messageId, ref, name, mediaType, problem ?? null).id;
  }

  ofMessage(messageId: number): StoredAttachment[] {
    return this.store.all(`${SELECT} WHERE message_id = ? ORDER BY attachments.id`, messageId);
  }

  pending(): StoredAttachment[] {
    return this.store.all(`${SELECT} WHERE ${PENDING}`);
  }

  /** What a turn waits for: its own files, and those that it may be shown as context. */
  pendingFor(turn: { id: number; sessionId: number }): StoredAttachment[] {
    return this.store.all(
      `${SELECT} WHERE ${PENDING} AND session_id = ? AND coalesce(turn_id, ?) = ?`,
      turn.sessionId,
      turn.id,
      turn.id,
    );
  }

  /** False when its message was deleted meanwhile. */
  markSaved(id: number, path: string): boolean {
    return this.store.run("UPDATE attachments SET path = ? WHERE id = ?", path, id).changes > 0;
  }

  /** False when its message was deleted meanwhile. */
  markFailed(id: number, problem: string): boolean {
    return this.store.run("UPDATE attachments SET problem = ? WHERE id = ?", problem, id).changes > 0;
  }
}
