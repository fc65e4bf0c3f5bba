import { type Clock, DAY_MS, sleep } from "../../core/clock.ts";
import type { ReportFault } from "../../core/errors.ts";
import type { Store } from "../../core/store/store.ts";
import {
  blankOutbox,
  type RemovalParts,
  removeMessages,
  removeTranscript,
  rewriteChatIndex,
} from "./removal.ts";

const BATCH = 200;

/** The turns that are open, and those that wait for an approval. */
const UNFINISHED = `(
  SELECT id FROM turns INDEXED BY turns_open WHERE ended_at IS NULL
  UNION ALL SELECT coalesce(origin_id, id) FROM turns INDEXED BY turns_open WHERE ended_at IS NULL
  UNION ALL SELECT coalesce(origin_id, turns.id) FROM approvals CROSS JOIN turns ON turns.id = turn_id
            WHERE approvals.state = 'pending')`;

/** Removes what was said longer ago than `retention.messageDays`: at once, and then daily. */
export class Retention {
  private days: number | undefined;
  private life = new AbortController();
  private running: Promise<void> = Promise.resolve();

  constructor(
    private readonly parts: RemovalParts & { readonly clock: Clock },
    private readonly reportFault: ReportFault,
  ) {}

  /** Without a number of days, nothing runs. */
  follow(days: number | undefined): void {
    if (days === this.days) return;
    this.days = days;
    this.life.abort();
    this.life = new AbortController();
    const { signal } = this.life;
    if (days !== undefined) this.running = this.running.then(() => this.sweepDaily(days, signal));
  }

  /** Resolves once the batch that is under way has been written. */
  stop(): Promise<void> {
    this.life.abort();
    return this.running;
  }

  private async sweepDaily(days: number, signal: AbortSignal): Promise<void> {
    const { clock } = this.parts;
    while (!signal.aborted) {
      await new Sweep(this.parts, clock.now() - days * DAY_MS, signal)
        .toEnd()
        .catch((error: unknown) => this.reportFault(error, "removing old messages"));
      await sleep(clock, DAY_MS, signal);
    }
  }
}

class Sweep {
  private readonly store: Store;

  constructor(
    private readonly parts: RemovalParts,
    private readonly cutoff: number,
    private readonly signal: AbortSignal,
  ) {
    this.store = parts.records.store;
  }

  async toEnd(): Promise<void> {
    await this.inBatches((after) => this.messagesAfter(after));
    await this.inBatches((after) => this.stepsAfter(after));
    await this.inBatches((after) => this.outboxAfter(after));
    if (this.signal.aborted) return;
    await this.store.write(() => this.store.run("DELETE FROM app_showings WHERE at < ?", this.cutoff));
    await rewriteChatIndex(this.store, this.signal);
    this.store.emptyLog();
  }

  /** Each batch is a write of its own, and gives the id after which the next begins, if there is one. */
  private async inBatches(batchAfter: (id: number) => number | undefined): Promise<void> {
    let next: number | undefined = 0;
    while (next !== undefined && !this.signal.aborted) {
      const after: number = next;
      next = await this.store.persist(() => batchAfter(after), this.signal);
    }
  }

  /** Chat by chat, since an import gives old messages new ids. */
  private messagesAfter(chatId: number): number | undefined {
    const rows = this.store.all<{ id: number; chatId: number }>(
      `SELECT messages.id, chat_id AS chatId FROM chats CROSS JOIN messages ON chat_id = chats.id
       WHERE chats.id > ? AND sent_at < ? AND (turn_id IS NULL OR turn_id NOT IN ${UNFINISHED})
       ORDER BY chats.id LIMIT ${BATCH}`,
      chatId,
      this.cutoff,
    );
    removeMessages(this.parts, idsOf(rows));
    const last = rows.at(-1);
    // The last chat may have more.
    return last && last.chatId - 1;
  }

  private stepsAfter(id: number): number | undefined {
    const old = this.store
      .all<{ id: number; conversationId: number; createdAt: number }>(
        `SELECT steps.id, steps.conversation_id AS conversationId, created_at AS createdAt
         FROM steps CROSS JOIN turns ON turns.id = turn_id WHERE steps.id > ? ORDER BY steps.id LIMIT ${BATCH}`,
        id,
      )
      .filter(({ createdAt }) => createdAt < this.cutoff);
    const newest = new Map(old.map((step) => [step.conversationId, step.id]));
    for (const [conversationId, stepId] of newest) {
      if (!this.isInUse(conversationId)) removeTranscript(this.parts, conversationId, this.endOfTurn(stepId));
    }
    return old.at(-1)?.id;
  }

  /** A turn that has begun holds its transcript in memory, and would write what was removed into a summary. */
  private isInUse(conversationId: number): boolean {
    const sql = `SELECT 1 FROM turns WHERE id IN ${UNFINISHED} AND conversation_id = ?
                 AND (state IN ('running', 'paused') OR created_at < ?)`;
    return this.store.get(sql, conversationId, this.cutoff) !== undefined;
  }

  /** An id at or after the last step of a step's turn, and before the first of the next turn. */
  private endOfTurn(stepId: number): number {
    const next = this.store.get<{ id: number }>(
      `SELECT later.id FROM steps JOIN steps AS later USING (conversation_id)
       WHERE steps.id = ? AND later.id > steps.id AND later.turn_id != steps.turn_id ORDER BY later.id`,
      stepId,
    );
    return next ? next.id - 1 : Number.MAX_SAFE_INTEGER;
  }

  private outboxAfter(id: number): number | undefined {
    const old = this.store
      .all<{ id: number; createdAt: number; isDone: 0 | 1 }>(
        `SELECT id, created_at AS createdAt, text != '' AND state IN ('sent', 'dismissed') AS isDone
         FROM outbox WHERE id > ? ORDER BY id LIMIT ${BATCH}`,
        id,
      )
      .filter(({ createdAt }) => createdAt < this.cutoff);
    blankOutbox(this.store, idsOf(old.filter(({ isDone }) => isDone)));
    return old.at(-1)?.id;
  }
}

function idsOf(rows: readonly { id: number }[]): number[] {
  return rows.map(({ id }) => id);
}
