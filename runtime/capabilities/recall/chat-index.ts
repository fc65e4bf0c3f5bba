import type { Messages } from "../../core/chats/messages.ts";
import { type Clock, DAY_MS, SECOND_MS } from "../../core/clock.ts";
import type { ReportFault } from "../../core/errors.ts";
import { indexable } from "../../core/search/words.ts";
import { isDamage } from "../../core/store/damage.ts";
import { StorageError, type Store } from "../../core/store/store.ts";
import type { Line, Lines } from "./lines.ts";

/** A batch holds up the process, so it is kept to some tens of milliseconds. */
const BATCH_LINES = 200;
const BATCH_BYTES = 200_000;
export const QUIET_MS = 7 * SECOND_MS;
/** Where it is never quiet, a search would otherwise have ever more to catch up on. */
const MAX_BUSY_SPELLS = 8;

const THROUGH = "(SELECT indexed_through FROM chat_index_progress)";
const SIZED = "SELECT id, octet_length(text) + coalesce(octet_length(quote), 0) AS bytes FROM messages";

/**
 * Keeps the full-text index up with the messages, after a quiet spell or before a search, so that storing
 * one costs nothing here. Triggers take an edited or deleted message out of the index at once.
 */
export class ChatIndex {
  private running: Promise<void> | undefined;
  private cancelWait: (() => void) | undefined;
  private changes = 0;
  private isStopped = false;

  constructor(
    private readonly store: Store,
    private readonly messages: Messages,
    private readonly lines: Lines,
    private readonly clock: Clock,
  ) {}

  start(reportFault: ReportFault): void {
    const work = (): void =>
      void this.catchUp().catch((error: unknown) => {
        // The store reports a failing disk and damage itself, and the next message or search tries again.
        if (!(error instanceof StorageError || isDamage(error))) reportFault(error, "indexing the chats");
      });
    this.messages.on("changed", () => {
      this.changes++;
      if (!this.cancelWait) this.whenQuiet(work);
    });
    try {
      if (this.isBehind()) this.whenQuiet(work);
    } catch (error) {
      // The store has reported it, and a damaged index is rebuilt.
      if (!isDamage(error)) throw error;
    }
  }

  /** A batch that is waiting for its commit is the last. */
  stop(): void {
    this.isStopped = true;
    this.cancelWait?.();
  }

  isBehind(): boolean {
    const sql = `SELECT 1 FROM messages WHERE id > ${THROUGH} UNION ALL SELECT 1 FROM chat_index_edits`;
    return this.store.get(sql) !== undefined;
  }

  /** Resolves once everything that is kept can be found. */
  catchUp(): Promise<void> {
    this.running ??= this.indexAll().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  /** Empties the index and fills it again. If that is cut short, it goes on after the next start. */
  async rebuild(): Promise<void> {
    await this.store.writeAside([
      "INSERT INTO chat_index (chat_index) VALUES ('delete-all')",
      "DELETE FROM chat_index_days",
      "DELETE FROM chat_index_edits",
      "UPDATE chat_index_progress SET indexed_through = 0",
    ]);
    await this.catchUp();
  }

  private whenQuiet(work: () => void, busySpells = 0): void {
    if (this.isStopped) return;
    const changesBefore = this.changes;
    this.cancelWait = this.clock.after(QUIET_MS, () => {
      this.cancelWait = undefined;
      if (this.changes > changesBefore && busySpells < MAX_BUSY_SPELLS) this.whenQuiet(work, busySpells + 1);
      else work();
    });
  }

  private async indexAll(): Promise<void> {
    while (!this.isStopped && this.isBehind()) {
      await this.store.write(() => {
        this.indexEdits();
        this.indexNew();
      });
    }
  }

  private indexEdits(): void {
    // These will be indexed as new.
    this.store.run(`DELETE FROM chat_index_edits WHERE message_id > ${THROUGH}`);
    const ids = this.batch("id IN (SELECT message_id FROM chat_index_edits)");
    this.insert(ids);
    this.store.run(
      "DELETE FROM chat_index_edits WHERE message_id <= ?",
      ids.at(-1) ?? Number.MAX_SAFE_INTEGER,
    );
  }

  private indexNew(): void {
    const ids = this.batch(`id > ${THROUGH}`);
    for (const { id, chatId, sentAt } of this.insert(ids)) {
      this.store.run(
        `INSERT INTO chat_index_days VALUES (?, ?, ?, ?, 1)
         ON CONFLICT DO UPDATE SET last_id = excluded.last_id, lines = lines + 1`,
        chatId,
        Math.floor(sentAt / DAY_MS),
        id,
        id,
      );
    }
    const last = ids.at(-1);
    if (last) this.store.run("UPDATE chat_index_progress SET indexed_through = ?", last);
  }

  private batch(where: string): number[] {
    const ids: number[] = [];
    let total = 0;
    const sql = `${SIZED} WHERE ${where} ORDER BY id LIMIT ${BATCH_LINES}`;
    for (const { id, bytes } of this.store.all<{ id: number; bytes: number }>(sql)) {
      ids.push(id);
      total += bytes;
      if (total > BATCH_BYTES) break;
    }
    return ids;
  }

  private insert(ids: readonly number[]): Line[] {
    // FTS5 starts a new segment whenever a rowid is lower than the one before.
    const lines = ids.flatMap((id) => this.lines.find(id) ?? []).sort((a, b) => a.chatId - b.chatId);
    for (const { id, chatId, author, text, quote, files } of lines) {
      const words = indexable([author, text, quote, files].join("\n"));
      this.store.run("INSERT INTO chat_index (rowid, words) VALUES ((? << 32) | ?, ?)", chatId, id, words);
    }
    return lines;
  }
}
