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
  readonly isVoice: 0 | 1;
  /** A voice note's words. They are in its message's text too. */
  readonly transcript: string | null;
}

export interface NewAttachment {
  readonly ref: string;
  readonly name: string;
  readonly mediaType: string;
  readonly voice?: { readonly transcript?: string };
}

/** A message's text, from what was typed and what was spoken. */
export function withTranscripts(typed: string, notes: readonly { transcript?: string | null }[]): string {
  const spoken = notes.flatMap(({ transcript }) => (transcript ? `[voice message] ${transcript}` : []));
  return [typed, ...spoken].filter(Boolean).join("\n");
}

// CROSS JOIN makes SQLite start from the few pending files, not from all of a session's messages.
const SELECT = `SELECT attachments.id, message_id AS messageId, chat_id AS chatId, turn_id AS turnId, ref, name,
                       media_type AS mediaType, path, problem, voice IS NOT NULL AS isVoice, transcript
                FROM attachments CROSS JOIN messages ON messages.id = message_id`;
const PENDING = "path IS NULL AND problem IS NULL";

export class Attachments {
  constructor(private readonly store: Store) {}

  add(messageId: number, file: NewAttachment, problem?: string): void {
    this.store.run(
      `INSERT INTO attachments (message_id, ref, name, media_type, problem, voice, transcript)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      messageId,
      file.ref,
      file.name,
      file.mediaType,
      problem ?? null,
      file.voice ? (file.voice.transcript ? "heard" : "unheard") : null,
      file.voice?.transcript ?? null,
    );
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

  /** The voice notes that a turn waits for. One that was only overheard belongs to no turn. */
  unheardIn(turnId: number): StoredAttachment[] {
    return this.store.all(
      `${SELECT} WHERE message_id IN (SELECT id FROM messages WHERE turn_id = ?)
                   AND voice = 'unheard' AND problem IS NULL ORDER BY attachments.id`,
      turnId,
    );
  }

  /** Without a transcript it is given up. False when its message was deleted meanwhile. */
  markHeard(id: number, transcript: string | null): boolean {
    const sql = "UPDATE attachments SET voice = 'heard', transcript = ? WHERE id = ? AND voice = 'unheard'";
    return this.store.run(sql, transcript, id).changes > 0;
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
