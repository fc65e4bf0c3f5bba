import { EventEmitter } from "node:events";
import type { Session } from "../chats/sessions.ts";
import { type Clock, DAY_MS } from "../clock.ts";
import { newCode, tidyCode } from "../people/codes.ts";
import type { Subject } from "../permissions/audit.ts";
import type { Store } from "../store/store.ts";
import { TURNS_OF_TASK } from "./tasks.ts";
import type { ToolCall } from "./transcript.ts";
import type { Turn } from "./turns.ts";

/** A wait is `approved` once its condition is met, whether by a decision or by something else, such as a sign-in. */
export const WAIT_STATES = ["pending", "approved", "declined", "expired", "cancelled"] as const;
export type WaitState = (typeof WAIT_STATES)[number];

/**
 * These calls only; until the task ends; an hour, a day or a week for this asker in this chat; anyone in this chat;
 * members anywhere.
 */
export const DURATIONS = ["once", "task", "hour", "day", "week", "chat", "members"] as const;
export type Duration = (typeof DURATIONS)[number];

/** The kind of wait for a call that no rule allows. */
export const DECISION = "decision";
/** The kind of wait that a task chooses itself, for a time or for a job. */
export const PAUSE = "pause";
/** Work in the background. It parks no turn, and its end wakes the task. */
export const JOB = "job";

/** A call as it was planned. Its `needs` are those that no rule allows. */
export interface PlannedCall extends Subject {
  readonly detail?: string;
  readonly basis?: string;
  readonly effect?: string;
  /** Its card shows nothing that its chat may not already see. */
  readonly isPublic?: boolean;
  /** Set when the gate has allowed the call, and the tool itself found that it has to wait. */
  readonly allowed?: { readonly by: string; readonly attempts: number };
  /** What it waits for. Only the kind of wait reads it. */
  readonly subject?: unknown;
}

/** One of several calls on one card. */
export interface AskedCall extends PlannedCall {
  /** Its place among the wait's `calls`. */
  readonly index: number;
}

/** With what the task needs in order to continue. */
export interface WaitingCall extends PlannedCall {
  /**
   * The calls that are made once the wait is approved: the call itself, then the later ones of its step. None where
   * the call has run, and the wait's outcome is its result.
   */
  readonly calls: readonly ToolCall[];
  /** Set where a card covers several of them. `needs` and `detail` are then those of them all. */
  readonly parts?: readonly AskedCall[];
  /** Those who had steered the task when it was asked. */
  readonly colleagues?: readonly number[];
}

/** A wait that a call begins, other than for the leave to run. */
export interface WaitRequest extends WaitTimes {
  readonly kind: string;
  /** Only the kind of wait reads it. */
  readonly subject: unknown;
}

export interface WaitTimes {
  readonly until: number;
  readonly remindAt?: number;
}

export interface Wait {
  /** Also the code that people type. Knowing it grants nothing. */
  readonly id: string;
  readonly kind: string;
  readonly turnId: number;
  readonly request: WaitingCall;
  readonly state: WaitState;
  readonly duration: Duration | null;
  /** The account of the person who ended it, if one did. */
  readonly decidedBy: string | null;
  readonly continuationId: number | null;
  /** What the model is to be told, until the continuation has begun. */
  readonly outcome: string | null;
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly decidedAt: number | null;
}

export interface WaitEnd {
  readonly state: Exclude<WaitState, "pending">;
  readonly decidedBy?: string;
  readonly duration?: Duration;
  readonly outcome?: string;
  /** No continuation is queued, since the task goes on in another way. */
  readonly isHandled?: boolean;
}

/** Whether it holds a call back until someone acts, as an approval does. */
export function holdsCall({ request }: Wait): boolean {
  return request.calls.length > 0;
}

/** The calls that a card covers. */
export function askedCalls(request: WaitingCall): readonly AskedCall[] {
  return request.parts ?? [{ ...request, index: 0 }];
}

/** A tool's `run` throws it before the call has had any effect. The task waits, and the call is then made again. */
export class MustWait extends Error {
  constructor(
    readonly kind: string,
    readonly subject: unknown,
    message: string,
  ) {
    super(message);
  }
}

type Row = Omit<Wait, "request"> & { request: string };

const WAIT_LIFETIME_MS = DAY_MS;
const CODE_LENGTH = 6;
/** So that many waits that are due together hold up no chat. */
const DUE_AT_ONCE = 50;
const PENDING = "state = 'pending'";
const SELECT = `SELECT id, kind, turn_id AS turnId, request, state, duration, decided_by AS decidedBy,
                       continuation_id AS continuationId, outcome, created_at AS createdAt, expires_at AS expiresAt,
                       decided_at AS decidedAt FROM waits`;

/** What parked turns wait for. A wait is only a row, so it costs nothing and survives a restart. */
export class Waits extends EventEmitter<{ changed: [wait: Wait] }> {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {
    super();
    this.setMaxListeners(0);
  }

  find(typed: string): Wait | undefined {
    return this.select("id = ?", tidyCode(typed))[0];
  }

  get(id: string): Wait {
    return toWait(this.store.one(`${SELECT} WHERE id = ?`, id));
  }

  /** The one that a turn was parked for. */
  ofTurn(turnId: number): Wait | undefined {
    return this.select("turn_id = ? ORDER BY rowid DESC", turnId)[0];
  }

  /** In any state, oldest first. */
  ofTask(task: number): Wait[] {
    const sql = `${SELECT} WHERE turn_id IN ${TURNS_OF_TASK} ORDER BY rowid`;
    return this.store.all<Row>(sql, { task }).map(toWait);
  }

  /** Those of a task that were approved until it ends. */
  approvedFor(task: number): Wait[] {
    const sql = `${SELECT} WHERE turn_id IN ${TURNS_OF_TASK} AND duration = 'task'`;
    return this.store.all<Row>(sql, { task }).map(toWait);
  }

  /** Oldest first. */
  pending(kind?: string): Wait[] {
    const waits = kind ? this.select(`${PENDING} AND kind = ?`, kind) : this.select(PENDING);
    return waits.sort((a, b) => a.turnId - b.turnId);
  }

  pendingIn(chatId: number): Wait[] {
    return this.select(`${PENDING} AND chat_id = ?`, chatId);
  }

  pendingInSession({ id, chatId }: Session): Wait[] {
    const inSession = "(SELECT session_id FROM turns WHERE turns.id = turn_id) = ?";
    return this.select(`${PENDING} AND chat_id = ? AND ${inSession} ORDER BY rowid`, chatId, id);
  }

  pendingOf(askerId: number): Wait[] {
    return this.select(`${PENDING} AND asker_id = ?`, askerId);
  }

  countPending(kind?: string): number {
    const sql = `SELECT count(*) AS count FROM waits WHERE ${PENDING} AND kind = coalesce(?, kind)`;
    return this.store.one<{ count: number }>(sql, kind ?? null).count;
  }

  /** Those that are due for their reminder, or to expire. */
  due(): Wait[] {
    return this.select(`${PENDING} AND due_at <= ? ORDER BY due_at LIMIT ${DUE_AT_ONCE}`, this.clock.now());
  }

  nextDueAt(): number | undefined {
    return this.store.get<{ at: number }>(`SELECT due_at AS at FROM waits WHERE ${PENDING} ORDER BY due_at`)
      ?.at;
  }

  /** Without `times` it lasts a day, and is due for a reminder halfway. */
  open(turn: Turn, kind: string, request: WaitingCall, times?: WaitTimes): Wait {
    let id = newCode(CODE_LENGTH);
    while (this.find(id)) id = newCode(CODE_LENGTH);
    const now = this.clock.now();
    this.store.run(
      `INSERT INTO waits (id, kind, turn_id, asker_id, chat_id, request, due_at, expires_at, created_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      id,
      kind,
      turn.id,
      turn.askerId,
      turn.chatId,
      JSON.stringify(request),
      times?.remindAt ?? times?.until ?? now + WAIT_LIFETIME_MS / 2,
      times?.until ?? now + WAIT_LIFETIME_MS,
      now,
    );
    return this.announce(id);
  }

  markReminded(id: string): void {
    this.store.run("UPDATE waits SET reminded = 1, due_at = expires_at WHERE id = ?", id);
  }

  close(id: string, end: WaitEnd, continuationId: number | null): Wait {
    this.store.run(
      `UPDATE waits SET state = ?, duration = ?, decided_by = ?, outcome = ?, continuation_id = ?, decided_at = ?
       WHERE id = ?`,
      end.state,
      end.duration ?? null,
      end.decidedBy ?? null,
      continuationId === null ? null : (end.outcome ?? null),
      continuationId,
      this.clock.now(),
      id,
    );
    return this.announce(id);
  }

  /** Once it is in the transcript, which erasing and retention know of. */
  clearOutcome(id: string): void {
    this.store.run("UPDATE waits SET outcome = NULL WHERE id = ?", id);
  }

  addCard(id: string, outboxId: number): void {
    this.store.run("INSERT INTO approval_cards VALUES (?, ?)", id, outboxId);
  }

  ofCard(outboxId: number): Wait | undefined {
    return this.select("id IN (SELECT approval_id FROM approval_cards WHERE outbox_id = ?)", outboxId)[0];
  }

  /** The outbox items that show it. */
  cardsOf(id: string): number[] {
    return this.store
      .all<{ id: number }>("SELECT outbox_id AS id FROM approval_cards WHERE approval_id = ?", id)
      .map((row) => row.id);
  }

  private select(condition: string, ...parameters: (string | number | null)[]): Wait[] {
    return this.store.all<Row>(`${SELECT} WHERE ${condition}`, ...parameters).map(toWait);
  }

  private announce(id: string): Wait {
    const wait = this.get(id);
    this.store.afterCommit(() => this.emit("changed", wait));
    return wait;
  }
}

function toWait(row: Row): Wait {
  return { ...row, request: JSON.parse(row.request) };
}
