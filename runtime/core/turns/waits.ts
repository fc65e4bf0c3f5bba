import { EventEmitter } from "node:events";
import { type Clock, DAY_MS } from "../clock.ts";
import { newCode, tidyCode } from "../people/codes.ts";
import type { Subject } from "../permissions/audit.ts";
import type { Store } from "../store/store.ts";
import type { ToolCall } from "./transcript.ts";
import type { Turn } from "./turns.ts";

/** A wait is `approved` once its condition is met, whether by a decision or by something else, such as a sign-in. */
export const WAIT_STATES = ["pending", "approved", "declined", "expired", "cancelled"] as const;
export type WaitState = (typeof WAIT_STATES)[number];

/** This call only; an hour, a day or a week for this asker in this chat; anyone in this chat; members anywhere. */
export const DURATIONS = ["once", "hour", "day", "week", "chat", "members"] as const;
export type Duration = (typeof DURATIONS)[number];

/** The kind of wait for a call that no rule allows. */
export const DECISION = "decision";

/** A call as it was planned. Its `needs` are those that no rule allows. */
export interface PlannedCall extends Subject {
  readonly detail?: string;
  readonly basis?: string;
  /** Set when the gate has allowed the call, and the tool itself found that it has to wait. */
  readonly allowed?: { readonly by: string; readonly attempts: number };
  /** What it waits for. Only the kind of wait reads it. */
  readonly subject?: unknown;
}

/** With what the task needs in order to continue. */
export interface WaitingCall extends PlannedCall {
  /** The call itself, then the later ones of its step. */
  readonly calls: readonly ToolCall[];
  readonly stepsTaken: number;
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
  readonly createdAt: number;
  readonly decidedAt: number | null;
}

export interface WaitEnd {
  readonly state: Exclude<WaitState, "pending">;
  readonly decidedBy?: string;
  readonly duration?: Duration;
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

export const WAIT_LIFETIME_MS = DAY_MS;
const CODE_LENGTH = 6;
const PENDING = "state = 'pending'";
const SELECT = `SELECT id, kind, turn_id AS turnId, request, state, duration, decided_by AS decidedBy,
                       continuation_id AS continuationId, created_at AS createdAt,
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
    return this.select("turn_id = ?", turnId)[0];
  }

  /** Oldest first. */
  pending(kind?: string): Wait[] {
    const waits = this.select(`${PENDING} AND kind = coalesce(?, kind)`, kind ?? null);
    return waits.sort((a, b) => a.turnId - b.turnId);
  }

  pendingIn(chatId: number): Wait[] {
    return this.select(`${PENDING} AND chat_id = ?`, chatId);
  }

  pendingOf(askerId: number): Wait[] {
    return this.select(`${PENDING} AND asker_id = ?`, askerId);
  }

  countPending(): number {
    return this.store.one<{ count: number }>(`SELECT count(*) AS count FROM waits WHERE ${PENDING}`).count;
  }

  /** Those that are due for their reminder, or to expire. */
  due(): Wait[] {
    return this.select(`${PENDING} AND due_at <= ?`, this.clock.now());
  }

  nextDueAt(): number | undefined {
    return this.store.get<{ at: number }>(`SELECT due_at AS at FROM waits WHERE ${PENDING} ORDER BY due_at`)
      ?.at;
  }

  open(turn: Turn, kind: string, request: WaitingCall): Wait {
    let id = newCode(CODE_LENGTH);
    while (this.find(id)) id = newCode(CODE_LENGTH);
    const now = this.clock.now();
    this.store.run(
      "INSERT INTO waits (id, kind, turn_id, asker_id, chat_id, request, due_at, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      id,
      kind,
      turn.id,
      turn.askerId,
      turn.chatId,
      JSON.stringify(request),
      now + WAIT_LIFETIME_MS / 2,
      now,
    );
    return this.announce(id);
  }

  markReminded(id: string): void {
    this.store.run(
      "UPDATE waits SET reminded = 1, due_at = created_at + ? WHERE id = ?",
      WAIT_LIFETIME_MS,
      id,
    );
  }

  close(id: string, end: WaitEnd, continuationId: number | null): Wait {
    this.store.run(
      "UPDATE waits SET state = ?, duration = ?, decided_by = ?, continuation_id = ?, decided_at = ? WHERE id = ?",
      end.state,
      end.duration ?? null,
      end.decidedBy ?? null,
      continuationId,
      this.clock.now(),
      id,
    );
    return this.announce(id);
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
