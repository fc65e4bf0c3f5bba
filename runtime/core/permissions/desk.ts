import { type Clock, DAY_MS, HOUR_MS } from "../clock.ts";
import { Refusal, type ReportFault } from "../errors.ts";
import { say, type Words } from "../language/phrase.ts";
import type { Records } from "../records.ts";
import { lifetime } from "../signals.ts";
import type { Turn } from "../turns/turns.ts";
import {
  type Approval,
  type ApprovalState,
  CHANGED_SINCE_APPROVAL,
  type Duration,
  LIFETIME_MS,
  type ParkedRequest,
} from "./approvals.ts";
import { type Gate, isWelcome } from "./gate.ts";
import type { Herald } from "./herald.ts";
import { grantOf, type Need } from "./need.ts";
import { contains } from "./patterns.ts";
import { permits } from "./rules.ts";

export type Answer = Duration | "deny";

/** A refusal is a result and no error, since its audit row has to be kept. */
export type Ruling = { readonly approval: Approval } | { readonly refusal: Words };

const ENDS = {
  approved: say`approved`,
  declined: say`declined`,
  expired: say`expired`,
  cancelled: say`cancelled`,
};

/** Sees approvals from the asking to their end. Call its methods, but for `start` and `stop`, inside a write. */
export class ApprovalDesk {
  private readonly life = lifetime();
  private cancelTimer = (): void => {};

  constructor(
    private readonly records: Records,
    private readonly gate: Gate,
    private readonly herald: Herald,
    private readonly clock: Clock,
    private readonly reportFault: ReportFault,
  ) {}

  /** One timer serves all reminders and expiries. */
  start(): void {
    this.records.approvals.on("changed", () => this.watch());
    this.records.turns.on("ended", (turn) => this.tellIfNotRun(turn));
    this.watch();
  }

  stop(): void {
    this.life.abort();
    this.cancelTimer();
  }

  /** Gives the approval, and what the asker is told. */
  open(turn: Turn, request: ParkedRequest): { approval: Approval; notice: Words } {
    const approval = this.records.approvals.open(turn, request);
    this.records.audit.add(turn, request, "asked", "Foyer", { approvalId: approval.id });
    return { approval, notice: this.herald.asked(approval, this.decidersOf(approval)) };
  }

  mayDecide(account: string, { request, turnId }: Approval): boolean {
    if (request.connection) return this.records.people.roleOf(account) === "owner";
    return this.gate.mayDecide(account, request.needs, this.gate.askerOf(this.records.turns.get(turnId)));
  }

  /** Lets a turn go on that waited for a sign-in. */
  release(approval: Approval): void {
    if (this.closeIfVoid(approval).state === "pending") this.close(approval, "approved");
  }

  /** The first decision wins. `patterns` narrow what a lasting one allows, need by need. */
  decide(found: Approval, account: string, answer: Answer, patterns: readonly string[] = []): Ruling {
    const { turns, audit } = this.records;
    const approval = this.closeIfVoid(found);
    const turn = turns.get(approval.turnId);

    const refusal = this.refusalOf(approval, account, answer);
    if (refusal) {
      // Without the arguments, which anyone who keeps trying could otherwise fill the disk with.
      audit.add(turn, { ...approval.request, arguments: "{}" }, "refused", account, {
        approvalId: approval.id,
        problem: String(refusal),
      });
      return { refusal };
    }
    if (answer === "deny") return { approval: this.close(approval, "declined", account) };
    if (answer !== "once") this.grant(approval, turn, answer, account, patterns);
    return { approval: this.close(approval, "approved", account, answer) };
  }

  /** Cancels those of them whose turn matches, and gives their number. Nothing follows them. */
  cancel(approvals: readonly Approval[], matches: (turn: Turn) => boolean = () => true): number {
    const chosen = approvals.filter((approval) => matches(this.records.turns.get(approval.turnId)));
    for (const approval of chosen) this.close(approval, "cancelled");
    return chosen.length;
  }

  /** The cards have said "Approved" since the decision. */
  private tellIfNotRun({ approvalId }: Turn): void {
    if (approvalId === null || this.life.signal.aborted) return;
    const approval = this.records.approvals.get(approvalId);
    if (!whyNotRun(approval, this.records)) return;
    this.records.store
      .persist(() => this.herald.settled(approval), this.life.signal)
      .catch((error: unknown) => this.reportFault(error, "correcting an approval's card"));
  }

  private closeIfVoid(approval: Approval): Approval {
    if (this.isOverdue(approval)) return this.close(approval, "expired");
    const asker = this.gate.askerOf(this.records.turns.get(approval.turnId));
    return approval.state === "pending" && !isWelcome(asker) ? this.close(approval, "cancelled") : approval;
  }

  private refusalOf(approval: Approval, account: string, answer: Answer): Words | undefined {
    if (!this.mayDecide(account, approval)) return say`You may not decide that. It takes an owner.`;
    if (approval.state !== "pending") return say`It is too late: that request was ${ENDS[approval.state]}.`;
    if (approval.request.connection && answer !== "deny")
      return say`That waits for a sign-in, and goes on by itself after it.`;
    if (answer === "members" && this.records.people.roleOf(account) !== "owner") {
      return say`Only an owner can allow something for all members.`;
    }
    const isLasting = answer !== "once" && answer !== "deny";
    return isLasting && approval.request.needs.some((need) => need.alwaysAsk)
      ? say`That can only be allowed once.`
      : undefined;
  }

  private grant(
    { request }: Approval,
    turn: Turn,
    duration: Exclude<Duration, "once">,
    grantedBy: string,
    patterns: readonly string[],
  ): void {
    const forAsker = (ms: number) => ({
      personId: turn.askerId,
      chatId: turn.chatId,
      until: this.clock.now() + ms,
    });
    const reach = {
      hour: forAsker(HOUR_MS),
      day: forAsker(DAY_MS),
      week: forAsker(7 * DAY_MS),
      chat: { chatId: turn.chatId },
      members: { role: "member" as const },
    }[duration];
    for (const [index, need] of request.needs.entries()) {
      const resource = narrowed(need, patterns[index]);
      this.records.grants.add({ scope: need.scope, resource, grantedBy, ...reach });
    }
  }

  private close(
    approval: Approval,
    state: Exclude<ApprovalState, "pending">,
    decidedBy?: string,
    duration?: Duration,
  ): Approval {
    const { turns, approvals, audit } = this.records;
    const turn = turns.get(approval.turnId);
    const goesOn = state !== "cancelled" && isWelcome(this.gate.askerOf(turn));
    const continuationId = goesOn
      ? turns.continueAfter(turn, approval.id, approval.request.stepsTaken)
      : null;

    const closed = approvals.close(approval.id, {
      state,
      duration: duration ?? null,
      decidedBy: decidedBy ?? null,
      continuationId,
    });
    audit.add(turn, approval.request, state, decidedBy ?? "Foyer", { approvalId: approval.id });
    this.herald.settled(closed);
    return closed;
  }

  private decidersOf({ request, turnId }: Approval): string[] {
    return this.gate.decidersOf(request.needs, this.gate.askerOf(this.records.turns.get(turnId)));
  }

  private isOverdue({ state, createdAt }: Approval): boolean {
    return state === "pending" && this.clock.now() >= createdAt + LIFETIME_MS;
  }

  private watch(): void {
    this.cancelTimer();
    if (this.life.signal.aborted) return;
    const dueAt = this.records.approvals.nextDueAt();
    if (dueAt === undefined) return;

    this.cancelTimer = this.clock.after(Math.min(Math.max(dueAt - this.clock.now(), 0), LIFETIME_MS), () => {
      this.records.store
        .persist(() => this.sweep(), this.life.signal)
        .then(
          () => this.watch(),
          (error: unknown) => this.reportFault(error, "expiring approvals"),
        );
    });
  }

  private sweep(): void {
    for (const approval of this.records.approvals.due()) {
      if (this.isOverdue(approval)) {
        this.close(approval, "expired");
      } else {
        this.records.approvals.markReminded(approval.id);
        if (!approval.request.connection) this.herald.reminded(approval, this.decidersOf(approval));
      }
    }
  }
}

/** Why a call that was approved has not been run and never will be, if that is so. */
export function whyNotRun(
  { id, state, turnId, continuationId }: Approval,
  { turns, audit }: Records,
): Words | undefined {
  if (state !== "approved") return undefined;
  const last = audit.lastUnlessRun(turns.get(turnId).originId, id);
  if (!last) return undefined;
  if (last.decision === "invalid")
    return say`Nothing was done, because it was no longer possible: ${last.problem ?? ""}`;
  if (last.decision === "denied") {
    return last.problem === CHANGED_SINCE_APPROVAL
      ? say`Nothing was done, because what it would change is no longer as it was when this was asked.`
      : say`Nothing was done, because the asker is no longer allowed to do this.`;
  }
  const isOpen =
    continuationId !== null && ["queued", "running", "paused"].includes(turns.get(continuationId).state);
  return isOpen ? undefined : say`Nothing was done, because the request was stopped before it could run.`;
}

/** A decision can allow less than its card offered, but never more, and never less than the call itself. */
function narrowed(need: Need, pattern: string | undefined): string {
  const offered = grantOf(need);
  if (pattern === undefined || pattern === offered) return offered;
  if (contains(offered, pattern) && permits(pattern, need)) return pattern;
  throw new Refusal(say`A narrower pattern has to lie within ${offered}, and still cover ${need.resource}.`);
}
