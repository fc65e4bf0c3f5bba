import { z } from "zod";
import { reading } from "../../../runtime/core/errors.ts";
import type { Answer, AnswerDetails } from "../../../runtime/core/permissions/approvals.ts";
import { DURATIONS, type Wait } from "../../../runtime/core/turns/waits.ts";
import type { ApiDeps } from "../../feature.ts";
import type { Caller } from "../../http/caller.ts";
import { Conflict, NotFound } from "../../http/failures.ts";
import { isCallersTurn } from "../../http/own-chat.ts";
import { type RequestContext, type Route, route } from "../../http/route.ts";
import { MAX_WAIT_SECONDS, turnResult, turnResultSchema, untilOver } from "../../http/waiting.ts";
import { type ApprovalView, approvalSchema, describeApproval, maySee, pendingFor } from "./approval-views.ts";

const id = z.string().max(20);

export function approvalRoutes(deps: ApiDeps): Route[] {
  const { context, approvalService } = deps;
  const { repos } = context;
  const { store, waits, turns } = repos;

  /** One that a caller may not see does not exist for them. */
  function named(id: string, caller: Caller): Wait {
    const approval = waits.find(id);
    if (approval && maySee(caller, approval, deps)) return approval;
    throw new NotFound(
      caller.isOwner
        ? "No approval has that id. `foyer approvals list` shows the pending ones."
        : `${caller.device ? "You have" : "This token has"} asked for no approval with that id.`,
    );
  }

  async function decide(
    id: string,
    answer: Answer,
    call: RequestContext,
    details: AnswerDetails,
  ): Promise<ApprovalView> {
    const result = await store.write(() => {
      const approval = named(id, call.caller);
      return reading("patterns", () =>
        approvalService.decide(approval, call.caller.account, answer, details),
      );
    });
    if ("refusal" in result) throw new Conflict(result.refusal);
    return describeApproval(result.approval, call, deps);
  }

  return [
    route({
      name: "listApprovals",
      summary: "The pending approvals, oldest first",
      method: "GET",
      path: "/api/v1/approvals",
      access: "person",
      input: z.strictObject({}),
      output: z.array(approvalSchema),
      handle: (_, call) => pendingFor(call, deps),
    }),
    route({
      name: "getApproval",
      summary: "One approval, and what came of it",
      method: "GET",
      path: "/api/v1/approvals/{id}",
      access: "audience",
      input: z.strictObject({
        id,
        wait: z.coerce
          .number()
          .min(0)
          .max(MAX_WAIT_SECONDS)
          .default(0)
          .describe("Seconds to wait for its decision and for the turn that follows"),
      }),
      output: approvalSchema.extend({
        result: turnResultSchema.nullable().describe("The turn that followed, if it was the caller's own"),
      }),
      async handle({ id, wait }, call) {
        const approval = await untilOver(named(id, call.caller), wait, call.signal, context);
        const next = approval.continuationId === null ? undefined : turns.get(approval.continuationId);
        const result = next && isCallersTurn(call.caller, next, repos) ? turnResult(repos, next) : undefined;
        return { ...describeApproval(approval, call, deps), result: result ?? null };
      },
    }),
    route({
      name: "approve",
      summary: "Allow a call. The first decision wins",
      method: "POST",
      path: "/api/v1/approvals/{id}/approve",
      access: "person",
      input: z.strictObject({
        id,
        duration: z.enum(DURATIONS).default("once"),
        patterns: z
          .array(z.string().max(2000))
          .max(200)
          .optional()
          .describe("For a lasting approval: one for each of `needs`, within its `pattern`"),
      }),
      output: approvalSchema,
      handle: ({ id, duration, patterns }, call) => decide(id, duration, call, { patterns }),
    }),
    route({
      name: "deny",
      summary: "Decline a call. The first decision wins",
      method: "POST",
      path: "/api/v1/approvals/{id}/deny",
      access: "person",
      input: z.strictObject({
        id,
        reason: z.string().trim().max(2000).optional().describe("The asker and the agent are told it"),
      }),
      output: approvalSchema,
      handle: ({ id, reason }, call) => decide(id, "deny", call, { reason }),
    }),
  ];
}
