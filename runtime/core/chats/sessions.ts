import type { Clock } from "../clock.ts";
import type { Store } from "../store/store.ts";

/** A chat, or one thread of it. The thread is opaque here, and empty for the chat's top level. */
export interface Spot {
  readonly chatId: number;
  readonly thread: string;
}

export interface Session extends Spot {
  readonly id: number;
}

export class Sessions {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  find({ chatId, thread }: Spot): Session | undefined {
    return this.store.get(
      "SELECT id, chat_id AS chatId, thread FROM sessions WHERE chat_id = ? AND thread = ?",
      chatId,
      thread,
    );
  }

  /** Finds or makes the session, and marks it as active. */
  enter({ chatId, thread }: Spot, at: number = this.clock.now()): Session {
    return this.store.one(
      `INSERT INTO sessions (chat_id, thread, active_at) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET active_at = max(active_at, excluded.active_at)
       RETURNING id, chat_id AS chatId, thread`,
      chatId,
      thread,
      at,
    );
  }

  /** The threads of a chat that were active since a time, the most recent first. */
  activeThreads(chatId: number, since: number, limit: number): string[] {
    return this.store
      .all<{ thread: string }>(
        `SELECT thread FROM sessions WHERE chat_id = ? AND thread != '' AND token_id IS NULL AND active_at >= ?
         ORDER BY active_at DESC LIMIT ?`,
        chatId,
        since,
        limit,
      )
      .map((row) => row.thread);
  }

  /** The model chosen in a thread, or else at its chat's top level. */
  modelAt({ chatId, thread }: Spot): string | undefined {
    return this.store.get<{ model: string }>(
      `SELECT model FROM sessions WHERE chat_id = ? AND thread IN (?, '') AND model IS NOT NULL
       ORDER BY thread DESC`,
      chatId,
      thread,
    )?.model;
  }

  chooseModel(spot: Spot, model: string | null): void {
    this.store.run("UPDATE sessions SET model = ? WHERE id = ?", model, this.enter(spot).id);
  }
}
