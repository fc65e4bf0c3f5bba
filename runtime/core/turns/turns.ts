import { EventEmitter } from "node:events";
import type { AgentName } from "../agents/settings.ts";
import type { Session, Spot } from "../chats/sessions.ts";
import type { Clock } from "../clock.ts";
import type { Words } from "../language/phrase.ts";
import type { Outbox } from "../outbox/outbox.ts";
import type { Role } from "../settings.ts";
import type { Store } from "../store/store.ts";
import type { ToolCall } from "../tools/tool.ts";
import type { Conversations } from "./conversations.ts";

/** A `parked` turn has ended at a call that waits for approval. A decision queues its continuation. */
export type TurnEnd = "done" | "failed" | "cancelled" | "parked";
/** A `paused` turn was running when the process ended. */
export type TurnState = "queued" | "running" | "paused" | TurnEnd;

export interface Turn extends Spot {
  readonly id: number;
  readonly sessionId: number;
  readonly conversationId: number;
  readonly askerId: number;
  readonly askerRole: Role | "guest";
  /** The named token that it was asked with. Its `thread` is then no platform's, and only the token's holder sees it. */
  readonly tokenId: number | null;
  /** The platform's id of the message that asked. */
  readonly replyTo: string | null;
  /** What a schedule or a caller asked for. Without them, the chat's choice holds. */
  readonly agent: AgentName | null;
  readonly model: string | null;
  readonly album: string | null;
  readonly state: TurnState;
  /** How many crashes in a row found it running, with no progress between them. */
  readonly crashes: number;
  /** The call with side effects that has started and has no result yet. */
  readonly startedCall: string | null;
  readonly readyAt: number;
  readonly createdAt: number;
  /** The turn that the asker's message started: this one, or the one that it continues. They share their caps. */
  readonly originId: number;
  /** The approval that this turn goes on from. */
  readonly approvalId: string | null;
  /** The model steps that the turns before it have taken. */
  readonly stepsBefore: number;
  /** As JSON, a tool call that the asker typed. Such a turn has no model, and waits for no other. */
  readonly directCall: string | null;
  readonly opensThread: 0 | 1;
}

/** The app whose surface has made a call, and the MCP server that is that app's own. */
export interface CallingApp {
  readonly name: string;
  readonly server?: string;
}

export interface DirectCall extends ToolCall {
  readonly app?: CallingApp;
}

export interface Ask {
  readonly askerId: number;
  readonly askerRole: Role | "guest";
  readonly replyTo?: string;
  readonly agent?: AgentName;
  readonly model?: string;
  readonly album?: string;
  /** Someone waits for the answer to this very message, so it shares its turn with no other. */
  readonly alone?: boolean;
  readonly directCall?: DirectCall;
  /** It was asked at the chat's top level, and is answered in a new thread. */
  readonly opensThread?: boolean;
}

interface TurnEvents {
  queued: [turn: Turn];
  started: [turn: Turn];
  /** The whole reply so far. */
  draft: [turn: Turn, text: string];
  tool: [turn: Turn, name: string];
  ended: [turn: Turn];
}

/** The id of the call that stands for what a person did in the companion or with the CLI. */
export const BY_HAND = "by hand";

/** How long after one picture of an album the next may still arrive. */
const ALBUM_GAP_MS = 700;

const COLUMNS = `turns.id, session_id AS sessionId, chat_id AS chatId, thread, token_id AS tokenId,
                 conversation_id AS conversationId, asker_id AS askerId, asker_role AS askerRole,
                 reply_to AS replyTo, turns.agent, turns.model, album, state, crashes,
                 started_call AS startedCall, ready_at AS readyAt, turns.created_at AS createdAt,
                 coalesce(origin_id, turns.id) AS originId, approval_id AS approvalId,
                 steps_before AS stepsBefore, direct_call AS directCall, opens_thread AS opensThread`;
const SELECT = `SELECT ${COLUMNS} FROM turns JOIN sessions ON sessions.id = session_id`;
const OPEN = "ended_at IS NULL";
/** Left to itself, SQLite would go through every turn that the session has ever had. */
const IN_LINE = `SELECT ${COLUMNS} FROM turns INDEXED BY turns_open JOIN sessions ON sessions.id = session_id
                 WHERE session_id = ? AND ${OPEN} AND direct_call IS NULL`;

export function sessionOf({ sessionId, chatId, thread }: Turn): Session {
  return { id: sessionId, chatId, thread };
}

export function appOf({ directCall }: Turn): CallingApp | undefined {
  return directCall ? (JSON.parse(directCall) as DirectCall).app : undefined;
}

/** No model has seen its message yet. */
export function isUnread(turn: Turn): boolean {
  return turn.state === "queued" && turn.approvalId === null;
}

/** The table is the queue. Events fire only once what they tell of is on disk. */
export class Turns extends EventEmitter<TurnEvents> {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly conversations: Conversations,
    private readonly outbox: Outbox,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get(id: number): Turn {
    return this.store.one(`${SELECT} WHERE turns.id = ?`, id);
  }

  find(id: number): Turn | undefined {
    return this.store.get(`${SELECT} WHERE turns.id = ?`, id);
  }

  next(sessionId: number): Turn | undefined {
    return this.store.get(`${IN_LINE} ORDER BY turns.id`, sessionId);
  }

  /** The last `limit` turns of a session, oldest first. */
  latest(sessionId: number, limit: number): Turn[] {
    return this.store
      .all<Turn>(`${SELECT} WHERE session_id = ? ORDER BY turns.id DESC LIMIT ?`, sessionId, limit)
      .reverse();
  }

  /** Every turn that has not ended, oldest first. */
  open(): Turn[] {
    return this.store.all<Turn>(`${SELECT} WHERE ${OPEN}`).sort((a, b) => a.id - b.id);
  }

  /** The session's newest turn, if it has not started and more messages could join it. */
  lastQueued(sessionId: number): Turn | undefined {
    const last = this.store.get<Turn>(`${IN_LINE} ORDER BY turns.id DESC`, sessionId);
    return last && isUnread(last) ? last : undefined;
  }

  /** The turn for a message: its sender's own if that is the last in line and has not started, or a new one. */
  enqueue(session: Session, ask: Ask): number {
    const now = this.clock.now();
    const readyAt = ask.album ? now + ALBUM_GAP_MS : 0;
    const conversationId = this.conversations.current(session.id);

    const last = ask.alone || ask.directCall ? undefined : this.lastQueued(session.id);
    if (last?.askerId === ask.askerId && last.conversationId === conversationId) {
      if (ask.album)
        this.store.run("UPDATE turns SET album = ?, ready_at = ? WHERE id = ?", ask.album, readyAt, last.id);
      return last.id;
    }

    const { id } = this.store.run(
      `INSERT INTO turns
         (session_id, conversation_id, asker_id, asker_role, reply_to, agent, model, album, direct_call,
          opens_thread, ready_at, created_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      session.id,
      conversationId,
      ask.askerId,
      ask.askerRole,
      ask.replyTo ?? null,
      ask.agent ?? null,
      ask.model ?? null,
      ask.album ?? null,
      ask.directCall ? JSON.stringify(ask.directCall) : null,
      Number(ask.opensThread ?? false),
      readyAt,
      now,
    );
    this.announce("queued", id);
    return id;
  }

  /** Stands for what a person did by hand, so that an audit row can refer to it. It is never run. */
  addDone(session: Session, { askerId, askerRole, directCall }: Ask): Turn {
    const { id } = this.store.run(
      `INSERT INTO turns (session_id, conversation_id, asker_id, asker_role, direct_call, state, ready_at, created_at, ended_at)
       VALUES (@session, @conversation, @askerId, @askerRole, @call, 'done', 0, @now, @now)`,
      {
        session: session.id,
        conversation: this.conversations.current(session.id),
        askerId,
        askerRole,
        call: JSON.stringify(directCall),
        now: this.clock.now(),
      },
    );
    return this.get(id);
  }

  /** Queues what follows a parked turn, at the end of its session and with the same asker. */
  continueAfter(parked: Turn, approvalId: string, stepsBefore: number): number {
    const { id } = this.store.run(
      `INSERT INTO turns (session_id, conversation_id, asker_id, asker_role, reply_to, agent, model, direct_call,
                          ready_at, origin_id, approval_id, steps_before, created_at)
       SELECT session_id, conversation_id, asker_id, asker_role, reply_to, agent, model, direct_call, 0, ?, ?, ?, ?
       FROM turns WHERE id = ?`,
      parked.originId,
      approvalId,
      stepsBefore,
      this.clock.now(),
      parked.id,
    );
    this.announce("queued", id);
    return id;
  }

  start(id: number): void {
    this.store.run("UPDATE turns SET state = 'running' WHERE id = ?", id);
    this.announce("started", id);
  }

  markCallStarted(id: number, callId: string): void {
    this.store.run("UPDATE turns SET started_call = ? WHERE id = ?", callId, id);
  }

  markProgress(id: number): void {
    this.store.run("UPDATE turns SET crashes = 0, started_call = NULL WHERE id = ?", id);
  }

  /** Ends a turn and queues what the chat is told, in one write. An empty text only takes its preview away. */
  end(id: number, state: TurnEnd, text: Words): void {
    const ended = this.store.run(
      `UPDATE turns SET state = ?, ended_at = ? WHERE id = ? AND ${OPEN}`,
      state,
      this.clock.now(),
      id,
    );
    if (ended.changes === 0) return;

    const turn = this.announce("ended", id);
    this.outbox.add(turn, {
      kind: state === "done" ? "reply" : "notice",
      text,
      replyTo: turn.replyTo,
      turnId: id,
    });
  }

  /** Cancels the open turns that match, and gives their number. */
  cancel(matches: (turn: Turn) => boolean): number {
    const turns = this.open().filter(matches);
    for (const turn of turns) this.end(turn.id, "cancelled", "");
    return turns.length;
  }

  /** At a stop, and again at the next start, where any turn still marked as running tells of a crash. */
  pauseRunning(cause: "stop" | "crash"): void {
    this.store.run(
      `UPDATE turns SET state = 'paused', crashes = crashes + ? WHERE ${OPEN} AND state = 'running'`,
      cause === "crash" ? 1 : 0,
    );
  }

  moveToCurrentConversations(chatId: number): void {
    for (const { id, sessionId } of this.open().filter((turn) => turn.chatId === chatId))
      this.store.run(
        "UPDATE turns SET conversation_id = ? WHERE id = ?",
        this.conversations.current(sessionId),
        id,
      );
  }

  forgetMessageIds(chatId: number): void {
    this.store.run(
      "UPDATE turns SET reply_to = NULL WHERE session_id IN (SELECT id FROM sessions WHERE chat_id = ?)",
      chatId,
    );
  }

  private announce(event: "queued" | "started" | "ended", id: number): Turn {
    const turn = this.get(id);
    this.store.afterCommit(() => this.emit(event, turn));
    return turn;
  }
}
