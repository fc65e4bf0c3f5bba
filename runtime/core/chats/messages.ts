import type { Store } from "../store/store.ts";
import type { Session } from "./sessions.ts";

export interface NewMessage {
  readonly text: string;
  readonly sentAt: number;
  /** Left out for Foyer's own words. */
  readonly author?: string;
  readonly personId?: number;
  readonly platformId?: string;
  /** The turn that it asks for or answers. Left out for what was only overheard. */
  readonly turnId?: number;
  readonly quote?: string;
  readonly forwardedFrom?: string;
}

export interface StoredMessage {
  readonly id: number;
  readonly turnId: number | null;
  readonly platformId: string | null;
  /** Null for Foyer's own words. */
  readonly author: string | null;
  readonly text: string;
  readonly quote: string | null;
  readonly forwardedFrom: string | null;
  readonly sentAt: number;
}

const SELECT = `SELECT id, turn_id AS turnId, platform_id AS platformId, author, text, quote,
                       forwarded_from AS forwardedFrom, sent_at AS sentAt FROM messages`;

/** The author as a model is told of them. A name is quoted, since its owner chooses it. */
export function speakerOf(message: StoredMessage): string {
  return message.author === null ? "You" : JSON.stringify(message.author);
}

/** What was said in the chats that Foyer may read. */
export class Messages {
  constructor(private readonly store: Store) {}

  add(session: Session, message: NewMessage): number {
    return this.store.run(
      `INSERT INTO messages
         (chat_id, session_id, turn_id, platform_id, person_id, author, text, quote, forwarded_from, sent_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      session.chatId,
      session.id,
      message.turnId ?? null,
      message.platformId ?? null,
      message.personId ?? null,
      message.author ?? null,
      message.text,
      message.quote ?? null,
      message.forwardedFrom ?? null,
      message.sentAt,
    ).id;
  }

  get(id: number): StoredMessage {
    return this.store.one(`${SELECT} WHERE id = ?`, id);
  }

  ofTurn(turnId: number): StoredMessage[] {
    return this.store.all(`${SELECT} WHERE turn_id = ? ORDER BY id`, turnId);
  }

  /** The last `limit` messages of a session before an id, oldest first. */
  latest(sessionId: number, limit: number, beforeId: number = Number.MAX_SAFE_INTEGER): StoredMessage[] {
    return this.store
      .all<StoredMessage>(
        `${SELECT} WHERE session_id = ? AND id < ? ORDER BY id DESC LIMIT ?`,
        sessionId,
        beforeId,
        limit,
      )
      .reverse();
  }

  /** The last `limit` messages after an id that asked for no turn, in the order in which they were sent. */
  overheard(sessionId: number, afterId: number, limit: number): StoredMessage[] {
    return this.store
      .all<StoredMessage>(
        `${SELECT} WHERE session_id = ? AND id > ? AND turn_id IS NULL ORDER BY id DESC LIMIT ?`,
        sessionId,
        afterId,
        limit,
      )
      .sort((a, b) => a.sentAt - b.sentAt || a.id - b.id);
  }

  /** The first `limit` messages of a chat after an id, from all its threads. */
  inChat(chatId: number, afterId: number, limit: number): StoredMessage[] {
    return this.store.all(
      `${SELECT} WHERE chat_id = ? AND id > ? ORDER BY id LIMIT ?`,
      chatId,
      afterId,
      limit,
    );
  }

  /** A platform may number a chat's messages anew, so the latest counts. */
  byPlatformId(chatId: number, platformId: string): StoredMessage | undefined {
    return this.store.get(
      `${SELECT} WHERE platform_id = ? AND chat_id = ? ORDER BY id DESC`,
      platformId,
      chatId,
    );
  }

  has(sessionId: number, platformId: string): boolean {
    const sql = "SELECT 1 FROM messages WHERE session_id = ? AND platform_id = ?";
    return this.store.get(sql, sessionId, platformId) !== undefined;
  }

  /** Whether a person had asked something in a session by a given time. */
  hadAsked(sessionId: number, personId: number, by: number): boolean {
    const sql =
      "SELECT 1 FROM messages WHERE session_id = ? AND person_id = ? AND turn_id IS NOT NULL AND sent_at <= ?";
    return this.store.get(sql, sessionId, personId, by) !== undefined;
  }

  lastId(sessionId: number): number {
    return this.latest(sessionId, 1)[0]?.id ?? 0;
  }
}
