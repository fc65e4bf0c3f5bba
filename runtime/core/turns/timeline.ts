import type { Session } from "../chats/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Entry } from "./transcript.ts";

export interface SessionSummary extends Session {
  readonly activeAt: number;
  /** How its first question began, or the name of the file that was sent without one. */
  readonly opening: string;
  readonly isWorking: 0 | 1;
  readonly isWaiting: 0 | 1;
}

/** A turn, or a note: what the session was told outside any turn, such as a command's answer or a reminder. */
export interface Moment {
  readonly at: number;
  readonly isNote: 0 | 1;
  /** The turn's, or the outbox item's. */
  readonly id: number;
}

const OPENING_LENGTH = 200;
const END = Number.MAX_SAFE_INTEGER;

/** Reads past conversations for their participants. Both lists give the newest first. */
export class Timeline {
  constructor(private readonly store: Store) {}

  /** The sessions of a chat in which something was asked: one token's, or those of none. */
  sessions(
    chatId: number,
    tokenId: number | null,
    limit: number,
    before: Pick<SessionSummary, "activeAt" | "id"> = { activeAt: END, id: END },
  ): SessionSummary[] {
    const questions = "FROM messages WHERE session_id = sessions.id AND author IS NOT NULL";
    return this.store.all(
      `SELECT id, chat_id AS chatId, thread, active_at AS activeAt,
              (SELECT coalesce(nullif(substr(text, 1, ${OPENING_LENGTH}), ''),
                               (SELECT name FROM attachments WHERE message_id = messages.id), '')
               ${questions} ORDER BY id) AS opening,
              EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id AND ended_at IS NULL) AS isWorking,
              EXISTS (SELECT 1 FROM waits CROSS JOIN turns ON turns.id = turn_id
                      WHERE waits.chat_id = sessions.chat_id AND waits.state = 'pending'
                        AND session_id = sessions.id) AS isWaiting
       FROM sessions
       WHERE chat_id = ? AND token_id IS ? AND thread != '' AND (active_at, id) < (?, ?) AND EXISTS (SELECT 1 ${questions})
       ORDER BY active_at DESC, id DESC LIMIT ?`,
      chatId,
      tokenId,
      before.activeAt,
      before.id,
      limit,
    );
  }

  moments(session: Session, limit: number, before: Moment = { at: END, isNote: 1, id: END }): Moment[] {
    return this.store.all(
      `SELECT * FROM (
         SELECT created_at AS at, 0 AS isNote, id FROM turns WHERE session_id = ? AND helper_of IS NULL
         UNION ALL
         SELECT created_at, 1, id FROM outbox WHERE chat_id = ? AND thread = ? AND turn_id IS NULL AND text != '')
       WHERE (at, isNote, id) < (?, ?, ?) ORDER BY at DESC, isNote DESC, id DESC LIMIT ?`,
      session.id,
      session.chatId,
      session.thread,
      before.at,
      before.isNote,
      before.id,
      limit,
    );
  }

  has(session: Session, turnId: number): boolean {
    const sql = "SELECT 1 FROM turns WHERE id = ? AND session_id = ?";
    return this.store.get(sql, turnId, session.id) !== undefined;
  }

  /** In order, and also those that a summary hides from the model. */
  entries(turnId: number): Entry[] {
    return this.store
      .all<{ entry: string }>(
        "SELECT coalesce(original, entry) AS entry FROM steps WHERE turn_id = ? ORDER BY id",
        turnId,
      )
      .map(({ entry }) => JSON.parse(entry));
  }
}
