import { lifetime } from "../async.ts";
import type { Clock } from "../clock.ts";
import type { ReportFault } from "../errors.ts";
import type { LocalizedText } from "../language/phrase.ts";
import { type Gate, isWelcome } from "../permissions/gate.ts";
import type { Repositories } from "../repositories.ts";
import type { Turn } from "./turns.ts";
import { WAIT_LIFETIME_MS, type Wait, type WaitEnd, type WaitingCall } from "./waits.ts";

/** One thing that a task can wait for, such as a decision or a sign-in. Its methods are called inside the write. */
export interface WaitKind {
  readonly name: string;
  /** For people, as in "waiting for a sign-in". */
  readonly label: LocalizedText;
  /** Tells those who can end the wait, and gives what the asker is told. */
  opened(wait: Wait): LocalizedText;
  /** Called once, halfway to the wait's expiry. */
  remind?(wait: Wait): void;
  ended?(wait: Wait): void;
  /** For the model. After `approved`, what the call waited for; otherwise, why it was dropped. */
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

  /** Gives what the asker is told. The caller parks the turn. */
  open(turn: Turn, kind: string, request: WaitingCall): LocalizedText {
    const wait = this.repos.waits.open(turn, kind, request);
    this.repos.audit.add(turn, request, "asked", "Foyer", { approvalId: wait.id });
    return this.kindOf(wait).opened(wait);
  }

  /** Continues the task, unless the wait was cancelled or its asker has lost access. */
  end(wait: Wait, end: WaitEnd): Wait {
    const { turns, waits, audit } = this.repos;
    const turn = turns.get(wait.turnId);
    const continues = end.state !== "cancelled" && isWelcome(this.gate.askerOf(turn));
    const continuationId = continues ? turns.continueAfter(turn, wait.id, wait.request.stepsTaken) : null;

    const ended = waits.close(wait.id, end, continuationId);
    audit.add(turn, wait.request, end.state, end.decidedBy ?? "Foyer", { approvalId: wait.id });
    this.kindOf(wait).ended?.(ended);
    if (!continues) turns.handlerOf(turn)?.ended?.({ ...turn, state: "cancelled" }, "");
    return ended;
  }

  /** Ends a pending wait that has expired or whose asker has lost access. Gives the wait as it then stands. */
  endIfVoid(wait: Wait): Wait {
    if (wait.state !== "pending") return wait;
    if (this.hasExpired(wait)) return this.end(wait, { state: "expired" });
    const asker = this.gate.askerOf(this.repos.turns.get(wait.turnId));
    return isWelcome(asker) ? wait : this.end(wait, { state: "cancelled" });
  }

  /** What was waited for has happened, so the call is made again. */
  fulfil(wait: Wait): void {
    if (this.endIfVoid(wait).state === "pending") this.end(wait, { state: "approved" });
  }

  /** Cancels the tasks whose open or parked turn matches, and gives their number. */
  cancelTasks(matches: (turn: Turn) => boolean): number {
    const { turns, waits } = this.repos;
    const chosen = waits.pending().filter(({ turnId }) => matches(turns.get(turnId)));
    for (const wait of chosen) this.end(wait, { state: "cancelled" });
    return chosen.length + turns.cancel(matches);
  }

  private hasExpired({ createdAt }: Wait): boolean {
    return this.clock.now() >= createdAt + WAIT_LIFETIME_MS;
  }

  private setTimer(reportFault: ReportFault): void {
    this.cancelTimer();
    if (this.life.signal.aborted) return;
    const dueAt = this.repos.waits.nextDueAt();
    if (dueAt === undefined) return;

    const ms = Math.min(Math.max(dueAt - this.clock.now(), 0), WAIT_LIFETIME_MS);
    this.cancelTimer = this.clock.after(ms, () => {
      this.repos.store
        .persist(() => this.handleDue(), this.life.signal)
        .then(
          () => this.setTimer(reportFault),
          (error: unknown) => reportFault(error, "expiring approvals"),
        );
    });
  }

  private handleDue(): void {
    for (const wait of this.repos.waits.due()) {
      if (this.hasExpired(wait)) {
        this.end(wait, { state: "expired" });
      } else {
        this.repos.waits.markReminded(wait.id);
        this.kindOf(wait).remind?.(wait);
      }
    }
  }
}
