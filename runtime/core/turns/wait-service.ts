import { lifetime } from "../async.ts";
import { type Clock, DAY_MS } from "../clock.ts";
import type { ReportFault } from "../errors.ts";
import { type LocalizedText, paragraphs } from "../language/phrase.ts";
import type { Decision } from "../permissions/audit.ts";
import { type Gate, isWelcome } from "../permissions/gate.ts";
import type { Repositories } from "../repositories.ts";
import { sessionOf, type Turn } from "./turns.ts";
import { askedCalls, holdsCall, type Wait, type WaitEnd, type WaitingCall, type WaitTimes } from "./waits.ts";

/** One thing that a task can wait for, such as a decision or a time. Its methods are called inside the write. */
export interface WaitKind {
  readonly name: string;
  /** In plain text, what follows "waiting for". Everyone in the task's chat may read it. */
  label(wait: Wait): LocalizedText;
  /** What the asker is told when a turn is parked for it. With nothing, the task's status message stays. */
  notice?(wait: Wait): LocalizedText | undefined;
  /** Begins what will end it, or tells those who can. */
  opened?(wait: Wait): void;
  /** Called once: at `remindAt`, or halfway to the expiry of a wait that holds a call. */
  remind?(wait: Wait): void;
  ended?(wait: Wait): void;
  /**
   * For the model. Of a held call: after `approved`, what it waited for, and otherwise why it was dropped. Of any
   * other wait: whole sentences, which its outcome follows.
   */
  describeEnd(wait: Wait): string;
}

/**
 * Opens and ends every kind of wait. A task that waits holds nothing open: its turn has ended, and the end of the wait
 * queues a continuation. Call its methods inside a write, except `start` and `stop`.
 */
export class WaitService {
  private readonly kinds = new Map<string, WaitKind>();
  private readonly life = lifetime();
  private cancelTimer = (): void => {};

  constructor(
    private readonly repos: Repositories,
    private readonly gate: Gate,
    private readonly clock: Clock,
  ) {}

  addKind(kind: WaitKind): void {
    this.kinds.set(kind.name, kind);
  }

  kindOf({ kind }: Pick<Wait, "kind">): WaitKind {
    const found = this.kinds.get(kind);
    if (!found) throw new Error(`There is no kind of wait "${kind}".`);
    return found;
  }

  /** One timer serves all reminders and expiries. */
  start(reportFault: ReportFault): void {
    this.repos.waits.on("changed", () => this.setTimer(reportFault));
    this.setTimer(reportFault);
  }

  stop(): void {
    this.life.abort();
    this.cancelTimer();
  }

  /** Ends a running turn, whose task now waits. `said` is what its model has written for the chat. */
  park(turn: Turn, kind: string, request: WaitingCall, said: string, times?: WaitTimes): void {
    const { waits, turns, messages } = this.repos;
    const wait = waits.open(turn, kind, request, times);
    this.audit(wait, "asked", "Foyer");
    const notice = this.kindOf(wait).notice?.(wait);
    if (said) messages.add(sessionOf(turn), { text: said, turnId: turn.id, sentAt: this.clock.now() });
    if (said && notice === undefined) turns.notify(turn, { kind: "reply", text: said });
    turns.end(turn.id, "parked", notice === undefined ? undefined : paragraphs(said, notice));
    this.kindOf(wait).opened?.(wait);
  }

  /** Continues the task, unless the wait was cancelled or its asker has lost access. */
  end(wait: Wait, end: WaitEnd): Wait {
    const { turns, waits } = this.repos;
    const turn = turns.get(wait.turnId);
    const isDropped = end.state === "cancelled" || !isWelcome(this.gate.askerOf(turn));
    const continuationId = isDropped || end.isHandled ? null : turns.continueAfter(turn, wait.id);
    const ended = waits.close(wait.id, end, continuationId);
    this.audit(wait, end.state, end.decidedBy ?? "Foyer");
    this.kindOf(wait).ended?.(ended);
    if (isDropped) this.abandon(turn);
    return ended;
  }

  /** Ends a pending wait that has expired or whose asker has lost access. Gives the wait as it then stands. */
  endIfVoid(wait: Wait): Wait {
    if (wait.state !== "pending") return wait;
    if (this.hasExpired(wait)) return this.expire(wait);
    const asker = this.gate.askerOf(this.repos.turns.get(wait.turnId));
    return isWelcome(asker) ? wait : this.end(wait, { state: "cancelled" });
  }

  /** What was waited for has happened. A held call is made again. */
  fulfil(wait: Wait, outcome?: string): void {
    if (this.endIfVoid(wait).state === "pending") this.end(wait, { state: "approved", outcome });
  }

  /** Cancels the tasks whose open or parked turn matches, and gives their number. A chat's id narrows the search. */
  cancelTasks(matches: (turn: Turn) => boolean, chatId?: number): number {
    const { turns, waits } = this.repos;
    const tasks = new Set(
      turns
        .open()
        .filter(matches)
        .map(({ originId }) => originId),
    );
    for (const { id, turnId } of chatId === undefined ? waits.pending() : waits.pendingIn(chatId)) {
      const turn = turns.get(turnId);
      if (!matches(turn)) continue;
      tasks.add(turn.originId);
      // Cancelling one wait can end others, such as those of its helpers.
      const wait = waits.get(id);
      if (wait.state === "pending") this.end(wait, { state: "cancelled" });
    }
    turns.cancel(matches);
    return tasks.size;
  }

  /** Tells a handler that a parked turn will not go on, and takes down the status message of a task that is over. */
  private abandon(turn: Turn): void {
    const { turns, tasks, waits, previews, outbox } = this.repos;
    const goesOn =
      turn.helperOf === null &&
      (tasks.isActive(turn.originId) || waits.ofTask(turn.originId).some(({ state }) => state === "pending"));
    if (goesOn) return;
    turns.handlerOf(turn)?.ended?.({ ...turn, state: "cancelled" }, "");
    if (turn.deliver.to === "chat" && previews.of(turn.id))
      outbox.add(turn, { kind: "notice", text: "", turnId: turn.id });
  }

  private audit(wait: Wait, decision: Decision, by: string): void {
    const { turns, audit } = this.repos;
    for (const call of holdsCall(wait) ? askedCalls(wait.request) : [])
      audit.add(turns.get(wait.turnId), call, decision, by, { approvalId: wait.id });
  }

  private hasExpired({ expiresAt }: Wait): boolean {
    return this.clock.now() >= expiresAt;
  }

  /** Only a held call is lost when its time is up. Any other wait has then done its job. */
  private expire(wait: Wait): Wait {
    return this.end(wait, { state: holdsCall(wait) ? "expired" : "approved" });
  }

  private setTimer(reportFault: ReportFault): void {
    this.cancelTimer();
    if (this.life.signal.aborted) return;
    const dueAt = this.repos.waits.nextDueAt();
    if (dueAt === undefined) return;

    const ms = Math.min(Math.max(dueAt - this.clock.now(), 0), DAY_MS);
    this.cancelTimer = this.clock.after(ms, () => {
      this.repos.store
        .persist(() => this.handleDue(), this.life.signal)
        .then(
          () => this.setTimer(reportFault),
          (error: unknown) => reportFault(error, "ending a wait"),
        );
    });
  }

  private handleDue(): void {
    for (const { id } of this.repos.waits.due()) {
      const wait = this.repos.waits.get(id);
      if (wait.state !== "pending") continue;
      if (this.hasExpired(wait)) {
        this.expire(wait);
      } else {
        this.repos.waits.markReminded(wait.id);
        this.kindOf(wait).remind?.(wait);
      }
    }
  }
}
