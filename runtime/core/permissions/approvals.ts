import { createHash } from "node:crypto";
import { lifetime } from "../async.ts";
import { type Clock, DAY_MS, HOUR_MS } from "../clock.ts";
import { Refusal, type ReportFault } from "../errors.ts";
import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Repositories } from "../repositories.ts";
import { isOpen, sessionOf, type Turn } from "../turns/turns.ts";
import type { WaitKind, WaitService } from "../turns/wait-service.ts";
import { DECISION, type Duration, type Wait } from "../turns/waits.ts";
import type { Gate } from "./gate.ts";
import { contains } from "./patterns.ts";
import { type Allowance, grantOf, type PermissionRequest, taskAllowances } from "./request.ts";
import { permits } from "./rules.ts";

/** `always` takes up the rule that Foyer has offered after an approval. */
export type Answer = Duration | "deny" | "always";

export interface AnswerDetails {
  /** They narrow what a lasting approval allows, one for each need. */
  readonly patterns?: readonly string[];
  /** With a denial. The asker and the model are told it. */
  readonly reason?: string;
}

/** A refusal is a result and not an error, since its audit row has to be committed. */
export type DecisionResult = { readonly approval: Wait } | { readonly refusal: LocalizedText };

/** Shows approvals to people. Each method is called inside the write that it reports. */
export interface ApprovalNotifier {
  /** What the asker is told. It is empty where the card itself is drawn in their thread. */
  notice(approval: Wait, deciders: readonly string[]): LocalizedText;
  asked(approval: Wait, deciders: readonly string[]): void;
  /** The same has been approved several times, so whoever decided is offered these as a rule. */
  offerRule(approval: Wait, allowances: readonly Allowance[]): void;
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

  label({ id }: Wait): LocalizedText {
    return say`approval ${id}`;
  }

  notice(approval: Wait): LocalizedText {
    return this.notifier.notice(approval, this.decidersOf(approval));
  }

  opened(approval: Wait): void {
    this.notifier.asked(approval, this.decidersOf(approval));
  }

  remind(approval: Wait): void {
    this.notifier.reminded(approval, this.decidersOf(approval));
  }

  ended(approval: Wait): void {
    // A denial is shown by `decline`, once its reason is stored.
    if (approval.state !== "declined") this.notifier.settled(approval);
  }

  describeEnd({ state }: Wait): string {
    if (state === "approved") return "was approved";
    return state === "expired" ? "its approval expired" : "its approval was declined";
  }

  /** An owner may also decline a call that waits for something else, such as a sign-in. */
  mayDecide(account: string, { kind, request, turnId }: Wait): boolean {
    if (kind !== DECISION) return request.calls.length > 0 && this.repos.people.roleOf(account) === "owner";
    return this.gate.mayDecide(account, request.needs, this.gate.askerOf(this.repos.turns.get(turnId)));
  }

  /** The first decision wins. */
  decide(
    found: Wait,
    account: string,
    answer: Answer,
    { patterns = [], reason }: AnswerDetails = {},
  ): DecisionResult {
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
    if (answer === "deny") return { approval: this.decline(approval, account, reason) };
    if (answer === "always") {
      for (const allowed of taskAllowances(approval.request.needs))
        this.repos.grants.add({ ...allowed, role: "member", chatId: turn.chatId, grantedBy: account });
      return { approval };
    }
    if (answer === "task" && patterns.length > 0)
      throw new Refusal(say`An approval for a task cannot be narrowed.`);

    const isLasting = answer !== "once" && answer !== "task";
    if (isLasting) this.grant(approval, turn, answer, account, patterns);
    const approved = this.waits.end(approval, { state: "approved", decidedBy: account, duration: answer });
    if (!isLasting) this.offerRuleIfRepeated(approved, turn);
    return { approval: approved };
  }

  /** The reason is kept as a message of whoever gave it, so that export, erasing and retention cover it. */
  private decline(approval: Wait, account: string, reason: string | undefined): Wait {
    const { turns, people, messages } = this.repos;
    const declined = this.waits.end(approval, { state: "declined", decidedBy: account });
    const person = people.find(account);
    if (reason && person && declined.continuationId !== null) {
      messages.add(sessionOf(turns.get(approval.turnId)), {
        text: reason,
        author: person.name,
        personId: person.personId,
        turnId: declined.continuationId,
        sentAt: this.clock.now(),
      });
    }
    this.notifier.settled(declined);
    return declined;
  }

  /** Approvals are alike when the same rule would cover them, in one chat. Each rule is offered once. */
  private offerRuleIfRepeated(approval: Wait, turn: Turn): void {
    const { receipts } = this.repos;
    const { needs } = approval.request;
    const { role, chat, token } = this.gate.askerOf(turn);
    if (role === "guest" || chat.unattended || token || needs.some((need) => need.alwaysAsk || need.eachTime))
      return;
    const allowances = taskAllowances(needs);
    const names = allowances.map(({ scope, resource }) => `${scope} ${resource}`).sort();
    const kind = `approved ${chat.id} ${createHash("sha256").update(names.join("\n")).digest("base64url")}`;
    const times = ["first", "second", "third"].find((time) => receipts.issue(`${kind} ${time}`));
    if (times !== "third") return;
    receipts.issue(`offered ${approval.id}`);
    this.notifier.offerRule(approval, allowances);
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
    if (answer === "always")
      return this.repos.receipts.has(`offered ${approval.id}`)
        ? undefined
        : say`Nothing was offered for that request.`;
    if (approval.state !== "pending") return say`It is too late: that request was ${ENDS[approval.state]}.`;
    if (approval.kind !== DECISION && answer !== "deny")
      return say`That waits for ${this.waits.kindOf(approval).label(approval)}, and goes on by itself after it.`;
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
    duration: Exclude<Duration, "once" | "task">,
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
