import { lifetime } from "../async.ts";
import { type Clock, DAY_MS, HOUR_MS } from "../clock.ts";
import { Refusal, type ReportFault } from "../errors.ts";
import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Repositories } from "../repositories.ts";
import { isOpen, type Turn } from "../turns/turns.ts";
import type { WaitKind, WaitService } from "../turns/wait-service.ts";
import { DECISION, type Duration, type Wait } from "../turns/waits.ts";
import type { Gate } from "./gate.ts";
import { contains } from "./patterns.ts";
import { grantOf, type PermissionRequest } from "./request.ts";
import { permits } from "./rules.ts";

export type Answer = Duration | "deny";

/** A refusal is a result and not an error, since its audit row has to be committed. */
export type DecisionResult = { readonly approval: Wait } | { readonly refusal: LocalizedText };

/** Shows approvals to people. Each method is called inside the write that it reports. */
export interface ApprovalNotifier {
  /** Sends the card to the accounts that may decide, and gives what the asker is told. */
  asked(approval: Wait, deciders: readonly string[]): LocalizedText;
  reminded(approval: Wait, deciders: readonly string[]): void;
  settled(approval: Wait): void;
}

export const CHANGED_SINCE_APPROVAL =
  "Not run: what this call would do has changed since it was approved. Look again first.";

const ENDS = {
  approved: say`approved`,
  declined: say`declined`,
  expired: say`expired`,
  cancelled: say`cancelled`,
};

/** The wait for a decision, and the deciding. Call its methods inside a write, except `start` and `stop`. */
export class ApprovalService implements WaitKind {
  readonly name = DECISION;
  readonly label = say`approval`;
  private readonly life = lifetime();

  constructor(
    private readonly repos: Repositories,
    private readonly gate: Gate,
    private readonly waits: WaitService,
    private readonly notifier: ApprovalNotifier,
    private readonly clock: Clock,
  ) {}

  start(reportFault: ReportFault): void {
    this.repos.turns.on("ended", (turn) => this.correctCardsIfNotRun(turn, reportFault));
  }

  stop(): void {
    this.life.abort();
  }

  opened(approval: Wait): LocalizedText {
    return this.notifier.asked(approval, this.decidersOf(approval));
  }

  remind(approval: Wait): void {
    this.notifier.reminded(approval, this.decidersOf(approval));
  }

  ended(approval: Wait): void {
    this.notifier.settled(approval);
  }

  describeEnd({ state }: Wait): string {
    if (state === "approved") return "was approved";
    return state === "expired" ? "its approval expired" : "its approval was declined";
  }

  /** An owner may also decline a wait of any other kind. */
  mayDecide(account: string, { kind, request, turnId }: Wait): boolean {
    if (kind !== DECISION) return this.repos.people.roleOf(account) === "owner";
    return this.gate.mayDecide(account, request.needs, this.gate.askerOf(this.repos.turns.get(turnId)));
  }

  /** The first decision wins. `patterns` narrow what a lasting one allows, one for each need. */
  decide(found: Wait, account: string, answer: Answer, patterns: readonly string[] = []): DecisionResult {
    const { turns, audit } = this.repos;
    const approval = this.waits.endIfVoid(found);
    const turn = turns.get(approval.turnId);

    const refusal = this.refusalOf(approval, account, answer);
    if (refusal) {
      // The arguments are left out, or anyone could fill the disk by trying again and again.
      audit.add(turn, { ...approval.request, arguments: "{}" }, "refused", account, {
        approvalId: approval.id,
        problem: String(refusal),
      });
      return { refusal };
    }
    if (answer === "deny")
      return { approval: this.waits.end(approval, { state: "declined", decidedBy: account }) };
    if (answer !== "once") this.grant(approval, turn, answer, account, patterns);
    return {
      approval: this.waits.end(approval, { state: "approved", decidedBy: account, duration: answer }),
    };
  }

  /** The cards have shown "Approved" since the decision, so they are corrected if the call did not run. */
  private correctCardsIfNotRun({ waitId }: Turn, reportFault: ReportFault): void {
    if (waitId === null || this.life.signal.aborted) return;
    const approval = this.repos.waits.get(waitId);
    if (!whyNotRun(approval, this.repos)) return;
    this.repos.store
      .persist(() => this.notifier.settled(approval), this.life.signal)
      .catch((error: unknown) => reportFault(error, "correcting an approval's card"));
  }

  private refusalOf(approval: Wait, account: string, answer: Answer): LocalizedText | undefined {
    if (!this.mayDecide(account, approval)) return say`You may not decide that. It takes an owner.`;
    if (approval.state !== "pending") return say`It is too late: that request was ${ENDS[approval.state]}.`;
    if (approval.kind !== DECISION && answer !== "deny")
      return say`That waits for ${this.waits.kindOf(approval).label}, and goes on by itself after it.`;
    if (answer === "members" && this.repos.people.roleOf(account) !== "owner") {
      return say`Only an owner can allow something for all members.`;
    }
    const isLasting = answer !== "once" && answer !== "deny";
    return isLasting && approval.request.needs.some((need) => need.alwaysAsk)
      ? say`That can only be allowed once.`
      : undefined;
  }

  private grant(
    { request }: Wait,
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
      this.repos.grants.add({ scope: need.scope, resource, grantedBy, ...reach });
    }
  }

  private decidersOf({ request, turnId }: Wait): string[] {
    return this.gate.decidersOf(request.needs, this.gate.askerOf(this.repos.turns.get(turnId)));
  }
}

/** Why a call that was approved has not been run and never will be, if that is so. */
export function whyNotRun(
  { id, state, turnId, continuationId }: Wait,
  { turns, audit }: Repositories,
): LocalizedText | undefined {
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
  const mayStillRun = continuationId !== null && isOpen(turns.get(continuationId).state);
  return mayStillRun
    ? undefined
    : say`Nothing was done, because the request was stopped before it could run.`;
}

/** A decision can allow less than its card offered, but never more, and never less than the call itself. */
function narrowed(need: PermissionRequest, pattern: string | undefined): string {
  const offered = grantOf(need);
  if (pattern === undefined || pattern === offered) return offered;
  if (contains(offered, pattern) && permits(pattern, need)) return pattern;
  throw new Refusal(say`A narrower pattern has to lie within ${offered}, and still cover ${need.resource}.`);
}
