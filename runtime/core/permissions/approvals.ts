import { EventEmitter } from "node:events";
import { type Clock, DAY_MS, HOUR_MS } from "../clock.ts";
import { newCode, tidyCode } from "../people/codes.ts";
import type { Store } from "../store/store.ts";
import type { Missing } from "../tools/not-connected.ts";
import type { ToolCall } from "../tools/tool.ts";
import type { Turn } from "../turns/turns.ts";
import type { Subject } from "./audit.ts";

export const APPROVAL_STATES = ["pending", "approved", "declined", "expired", "cancelled"] as const;
export type ApprovalState = (typeof APPROVAL_STATES)[number];

/** This call only; an hour, a day or a week for this asker in this chat; anyone in this chat; members anywhere. */
export const DURATIONS = ["once", "hour", "day", "week", "chat", "members"] as const;
export type Duration = (typeof DURATIONS)[number];

/** What is asked. Its `needs` are those that no rule allows. */
export interface Request extends Subject {
  readonly detail?: string;
  readonly basis?: string;
  /** Set when the call was allowed, `needs` and all, and waits for a sign-in rather than for a decision. */
  readonly connection?: Missing & { readonly allowedBy: string; readonly tries: number };
}

/** With what the turn needs in order to go on. */
export interface ParkedRequest extends Request {
  /** The call itself, then the later ones of its step. */
  readonly calls: readonly ToolCall[];
  readonly stepsTaken: number;
}

export interface Approval {
  /** Also the code that people type. It names the approval and grants nothing. */
  readonly id: string;
  readonly turnId: number;
  readonly request: ParkedRequest;
  readonly state: ApprovalState;
  readonly duration: Duration | null;
  /** The decider's account. */
  readonly decidedBy: string | null;
  readonly continuationId: number | null;
  readonly reminded: 0 | 1;
  readonly createdAt: number;
  readonly decidedAt: number | null;
}

type Row = Omit<Approval, "request"> & { request: string };

export const CHANGED_SINCE_APPROVAL =
  "Not run: what this call would do has changed since it was approved. Look again first.";

export const LIFETIME_MS = DAY_MS;
const REMINDER_MS = 12 * HOUR_MS;
const CODE_LENGTH = 6;
const PENDING = "state = 'pending'";
const SELECT = `SELECT id, turn_id AS turnId, request, state, duration, decided_by AS decidedBy,
                       continuation_id AS continuationId, reminded, created_at AS createdAt,
                       decided_at AS decidedAt FROM approvals`;

/** An approval is a row and nothing else, so that waiting for one holds nothing open. */
export class Approvals extends EventEmitter<{ changed: [approval: Approval] }> {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {
    super();
    this.setMaxListeners(0);
  }

  find(typed: string): Approval | undefined {
    return this.select("id = ?", tidyCode(typed))[0];
  }

  get(id: string): Approval {
    return toApproval(this.store.one(`${SELECT} WHERE id = ?`, id));
  }

  /** The one that a turn was parked for. */
  ofTurn(turnId: number): Approval | undefined {
    return this.select("turn_id = ?", turnId)[0];
  }

  /** Those that wait for a decision. */
  pending(): Approval[] {
    return this.select(`${PENDING} AND request -> 'connection' IS NULL`).sort((a, b) => a.turnId - b.turnId);
  }

  awaitingSignIn(): Approval[] {
    return this.select(`${PENDING} AND request -> 'connection' IS NOT NULL`).sort(
      (a, b) => a.turnId - b.turnId,
    );
  }

  pendingIn(chatId: number): Approval[] {
    return this.select(`${PENDING} AND chat_id = ?`, chatId);
  }

  pendingOf(askerId: number): Approval[] {
    return this.select(`${PENDING} AND asker_id = ?`, askerId);
  }

  countPending(): number {
    return this.store.one<{ count: number }>(`SELECT count(*) AS count FROM approvals WHERE ${PENDING}`)
      .count;
  }

  /** Those that are due for their reminder, or to expire. */
  due(): Approval[] {
    return this.select(`${PENDING} AND due_at <= ?`, this.clock.now());
  }

  nextDueAt(): number | undefined {
    return this.store.get<{ at: number }>(
      `SELECT due_at AS at FROM approvals WHERE ${PENDING} ORDER BY due_at`,
    )?.at;
  }

  open(turn: Turn, request: ParkedRequest): Approval {
    let id = newCode(CODE_LENGTH);
    while (this.find(id)) id = newCode(CODE_LENGTH);
    const now = this.clock.now();
    this.store.run(
      "INSERT INTO approvals (id, turn_id, asker_id, chat_id, request, due_at, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
      id,
      turn.id,
      turn.askerId,
      turn.chatId,
      JSON.stringify(request),
      now + REMINDER_MS,
      now,
    );
    return this.announce(id);
  }

  markReminded(id: string): void {
    this.store.run(
      "UPDATE approvals SET reminded = 1, due_at = created_at + ? WHERE id = ?",
      LIFETIME_MS,
      id,
    );
  }

  close(id: string, end: Pick<Approval, "state" | "duration" | "decidedBy" | "continuationId">): Approval {
    this.store.run(
      "UPDATE approvals SET state = ?, duration = ?, decided_by = ?, continuation_id = ?, decided_at = ? WHERE id = ?",
      end.state,
      end.duration,
      end.decidedBy,
      end.continuationId,
      this.clock.now(),
      id,
    );
    return this.announce(id);
  }

  addCard(id: string, outboxId: number): void {
    this.store.run("INSERT INTO approval_cards VALUES (?, ?)", id, outboxId);
  }

  ofCard(outboxId: number): Approval | undefined {
    return this.select("id IN (SELECT approval_id FROM approval_cards WHERE outbox_id = ?)", outboxId)[0];
  }

  /** The outbox items that show it. */
  cardsOf(id: string): number[] {
    return this.store
      .all<{ id: number }>("SELECT outbox_id AS id FROM approval_cards WHERE approval_id = ?", id)
      .map((row) => row.id);
  }

  private select(condition: string, ...parameters: (string | number)[]): Approval[] {
    return this.store.all<Row>(`${SELECT} WHERE ${condition}`, ...parameters).map(toApproval);
  }

  private announce(id: string): Approval {
    const approval = this.get(id);
    this.store.afterCommit(() => this.emit("changed", approval));
    return approval;
  }
}

function toApproval(row: Row): Approval {
  return { ...row, request: JSON.parse(row.request) };
}
