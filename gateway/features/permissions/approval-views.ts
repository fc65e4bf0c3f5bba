import { z } from "zod";
import { missingConnectionOf } from "../../../runtime/capabilities/integrations/sign-in-wait.ts";
import { type Language, localize } from "../../../runtime/core/language/phrase.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import { whyNotRun } from "../../../runtime/core/permissions/approvals.ts";
import { withoutText } from "../../../runtime/core/permissions/audit.ts";
import { grantOf, taskAllowances } from "../../../runtime/core/permissions/request.ts";
import type { Repositories } from "../../../runtime/core/repositories.ts";
import { visible } from "../../../runtime/core/text.ts";
import type { Turn } from "../../../runtime/core/turns/turns.ts";
import {
  askedCalls,
  DECISION,
  DURATIONS,
  holdsCall,
  WAIT_STATES,
  type Wait,
} from "../../../runtime/core/turns/waits.ts";
import { argumentsOf, durationsFor, mainNeeds, summaryOf, warningsOf } from "../../egress/approval-card.ts";
import type { ApiDeps } from "../../feature.ts";
import type { Caller } from "../../http/caller.ts";
import { isCallersTurn } from "../../http/own-chat.ts";
import type { RequestContext } from "../../http/route.ts";
import { chatView, needView, personView, viewsOf } from "../../http/views.ts";

const time = z.iso.datetime();

export const approvalSchema = z.object({
  id: z.string().describe("Also the code that people type"),
  state: z.enum(WAIT_STATES),
  asker: personView,
  token: z.string().nullable().describe("The named token that it was asked with"),
  chat: chatView,
  summary: z.string().describe("What is asked, in plain words that can follow “allow”"),
  waits_for: z
    .string()
    .nullable()
    .describe("Set when the task waits for a time, a job, helpers or the browser, and needs no decision"),
  tool: z.string().describe("Of the first call"),
  connect: z
    .string()
    .nullable()
    .describe("Set when it waits for this integration to be connected, and not for a decision"),
  arguments: z.unknown().describe("Of the first call"),
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown() })).describe("All that a yes would run"),
  ...needView.shape,
  needs: z
    .array(
      needView.extend({
        pattern: z.string().describe("What a lasting approval allows, unless it is narrowed"),
      }),
    )
    .describe("All that no rule allows. `scope` and `resource` repeat the first"),
  detail: z.string().describe("The arguments as a card shows them: for an edit, a diff"),
  warnings: z.array(z.string()),
  durations: z
    .array(z.enum(DURATIONS))
    .describe("For how long the caller can allow it. Empty if they cannot"),
  for_task: z.string().describe("What the duration `task` allows beyond these calls, in plain words"),
  duration: z.enum(DURATIONS).nullable(),
  decided_by: z.string().nullable(),
  not_run: z.string().nullable().describe("Why nothing was done, where it was approved and then not run"),
  created_at: time,
  expires_at: time,
  decided_at: time.nullable(),
});
export type ApprovalView = z.infer<typeof approvalSchema>;

/** A named token sees what it asked for. A member sees what they asked for, and what they may decide. */
export function maySee(caller: Caller, approval: Wait, deps: ApiDeps): boolean {
  if (mayDecide(caller, approval, deps)) return true;
  const turn = deps.context.repos.turns.get(approval.turnId);
  if (!caller.token) return isCallersTurn(caller, turn, deps.context.repos);
  return caller.device ? turn.askerId === caller.token?.personId : turn.tokenId === caller.token?.id;
}

function mayDecide(
  { account, isOwner, device }: Caller,
  approval: Wait,
  { approvalService }: ApiDeps,
): boolean {
  // What a task waits for by its own choice is its asker's business.
  if (approval.kind !== DECISION && !holdsCall(approval)) return false;
  return isOwner || (device !== undefined && approvalService.mayDecide(account, approval));
}

/** What a card says beyond the arguments is for those who decide. */
export function describeApproval(
  approval: Wait,
  { caller, language }: Pick<RequestContext, "caller" | "language">,
  deps: ApiDeps,
): ApprovalView {
  const { id, state, duration, decidedBy, createdAt, expiresAt, decidedAt, turnId } = approval;
  const { repos } = deps.context;
  const { tools } = deps.runtime;
  const views = viewsOf(repos);
  const turn = repos.turns.get(turnId);
  const isHidden = isHiddenFrom(caller, approval, turn, repos);
  const request = isHidden
    ? { ...approval.request, ...withoutText(approval.request), detail: undefined, parts: undefined }
    : approval.request;
  const token = repos.tokens.ofTurn(turnId);
  const decides = mayDecide(caller, approval, deps);
  const warnings = decides ? warningsOf(request, repos.chats.get(turn.chatId), token) : [];
  const notRun = whyNotRun(approval, repos);
  const needs = request.needs.map((need) => ({
    scope: need.scope,
    resource: visible(need.resource),
    pattern: grantOf(need),
  }));
  return {
    id,
    state,
    asker: views.person(turn.askerId),
    token: token?.name ?? null,
    chat: views.chat(turn),
    summary: localize(summaryOf(mainNeeds(request), tools, !isHidden), language),
    waits_for: waitsFor(approval, language, deps),
    tool: request.tool,
    calls: askedCalls(request).map((call) => ({ tool: call.tool, arguments: JSON.parse(call.arguments) })),
    for_task: localize(summaryOf(taskAllowances(request.needs), tools, !isHidden), language),
    connect: missingConnectionOf(approval)?.name ?? null,
    arguments: JSON.parse(request.arguments),
    scope: needs[0]?.scope ?? "",
    resource: needs[0]?.resource ?? "",
    needs,
    detail: decides ? deps.runtime.redact(argumentsOf(request)) : request.arguments,
    warnings: warnings.map((warning) => localize(warning, language)),
    durations: decides ? durationsFor(request, caller.isOwner) : [],
    duration,
    decided_by: decidedBy,
    not_run: notRun ? localize(notRun, language) : null,
    created_at: isoTime(createdAt),
    expires_at: isoTime(expiresAt),
    decided_at: decidedAt === null ? null : isoTime(decidedAt),
  };
}

/** Null for a wait that holds a call. */
export function waitsFor(wait: Wait, language: Language, { runtime }: ApiDeps): string | null {
  return wait.kind === DECISION || holdsCall(wait)
    ? null
    : localize(runtime.waits.kindOf(wait).label(wait), language);
}

/** Owners see a member's personal request while they may decide it. If it ends without them, it is hidden again. */
function isHiddenFrom(
  { account }: Caller,
  { state, decidedBy, request }: Wait,
  turn: Turn,
  { people, audit }: Repositories,
): boolean {
  const isAsker = (address: string): boolean => people.find(address)?.personId === turn.askerId;
  if (state === "pending" || isAsker(account) || (decidedBy !== null && !isAsker(decidedBy))) return false;
  return audit.staysPrivate(turn, request.needs);
}

export function pendingFor(call: RequestContext, deps: ApiDeps): ApprovalView[] {
  return deps.context.repos.waits
    .pending(DECISION)
    .filter((approval) => maySee(call.caller, approval, deps))
    .map((approval) => describeApproval(approval, call, deps));
}
