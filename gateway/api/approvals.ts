import { once } from "node:events";
import { z } from "zod";
import { wordsIn } from "../../runtime/core/language/phrase.ts";
import {
  APPROVAL_STATES,
  type Approval,
  DURATIONS,
  LIFETIME_MS,
} from "../../runtime/core/permissions/approvals.ts";
import type { Answer } from "../../runtime/core/permissions/desk.ts";
import { LOCAL_OWNER } from "../address.ts";
import { argumentsOf, durationsFor, warningsOf } from "../approvals/card.ts";
import { isoTime } from "../status.ts";
import type { Caller } from "./caller.ts";
import { type ApiParts, Conflict, NotFound, type Route, route } from "./route.ts";
import { turnResult, turnResultSchema } from "./turn-result.ts";
import { chatView, needView, personView, viewsOf } from "./views.ts";
import { approvalOf, MAX_WAIT_SECONDS, untilOver } from "./waiting.ts";

const time = z.iso.datetime();
const id = z.string().max(20);

const approvalSchema = z.object({
  id: z.string().describe("Also the code that people type"),
  state: z.enum(APPROVAL_STATES),
  asker: personView,
  token: z.string().nullable().describe("The named token that it was asked with"),
  chat: chatView,
  tool: z.string(),
  connect: z
    .string()
    .nullable()
    .describe("Set when it waits for this integration to be connected, and not for a decision"),
  arguments: z.unknown(),
  ...needView.shape,
  needs: z.array(needView).describe("All that no rule allows. `scope` and `resource` repeat the first"),
  detail: z.string().describe("The arguments as a card shows them: for an edit, a diff"),
  warnings: z.array(z.string()),
  durations: z.array(z.enum(DURATIONS)).describe("For how long it can be allowed"),
  duration: z.enum(DURATIONS).nullable(),
  decided_by: z.string().nullable(),
  created_at: time,
  expires_at: time,
  decided_at: time.nullable(),
});
type ApprovalView = z.infer<typeof approvalSchema>;

export function approvalRoutes({ basics, desk }: ApiParts): Route[] {
  const { records } = basics;
  const { store, approvals, turns, chats } = records;
  const views = viewsOf(records);

  function describe({
    id,
    state,
    request,
    duration,
    decidedBy,
    createdAt,
    decidedAt,
    turnId,
  }: Approval): ApprovalView {
    const turn = turns.get(turnId);
    const token = records.tokens.ofTurn(turnId);
    const needs = request.needs.map(({ scope, resource }) => ({ scope, resource }));
    return {
      id,
      state,
      asker: views.person(turn.askerId),
      token: token?.name ?? null,
      chat: views.chat(turn),
      tool: request.tool,
      connect: request.connection?.name ?? null,
      arguments: JSON.parse(request.arguments),
      scope: needs[0]?.scope ?? "",
      resource: needs[0]?.resource ?? "",
      needs,
      detail: argumentsOf(request),
      warnings: warningsOf(request, chats.get(turn.chatId), token).map((warning) => wordsIn(warning, "en")),
      durations: durationsFor(request, true),
      duration,
      decided_by: decidedBy,
      created_at: isoTime(createdAt),
      expires_at: isoTime(createdAt + LIFETIME_MS),
      decided_at: decidedAt === null ? null : isoTime(decidedAt),
    };
  }

  function named(id: string): Approval {
    const approval = approvals.find(id);
    if (!approval)
      throw new NotFound("No approval has that id. `foyer approvals list` shows the pending ones.");
    return approval;
  }

  async function decide(id: string, answer: Answer): Promise<ApprovalView> {
    const ruling = await store.write(() => desk.decide(named(id), LOCAL_OWNER, answer));
    if ("refusal" in ruling) throw new Conflict(ruling.refusal);
    return describe(ruling.approval);
  }

  /** What a card says beyond the arguments is for those who decide. */
  function shownTo({ token }: Caller, approval: Approval): ApprovalView {
    if (!token) return describe(approval);
    return { ...describe(approval), detail: approval.request.arguments, warnings: [] };
  }

  return [
    route({
      name: "listApprovals",
      summary: "The pending approvals, oldest first",
      method: "GET",
      path: "/api/v1/approvals",
      input: z.strictObject({}),
      output: z.array(approvalSchema),
      handle: () => approvals.pending().map(describe),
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
      async handle({ id, wait }, { caller, signal }) {
        const asked = caller.token ? approvalOf(caller.token, id, records) : named(id);
        const approval = await untilOver(asked, wait, signal, basics);
        const next = approval.continuationId === null ? undefined : turns.get(approval.continuationId);
        const isOwn = next && (caller.token || chats.get(next.chatId).address === LOCAL_OWNER);
        return { ...shownTo(caller, approval), result: (isOwn && turnResult(records, next)) || null };
      },
    }),
    route({
      name: "approve",
      summary: "Allow a call. The first decision wins",
      method: "POST",
      path: "/api/v1/approvals/{id}/approve",
      input: z.strictObject({ id, duration: z.enum(DURATIONS).default("once") }),
      output: approvalSchema,
      handle: ({ id, duration }) => decide(id, duration),
    }),
    route({
      name: "deny",
      summary: "Decline a call. The first decision wins",
      method: "POST",
      path: "/api/v1/approvals/{id}/deny",
      input: z.strictObject({ id }),
      output: approvalSchema,
      handle: ({ id }) => decide(id, "deny"),
    }),
    route({
      name: "watchEvents",
      summary:
        "Approvals as they come and go. It starts with all that are pending, so a reconnection leaves no gap",
      method: "GET",
      path: "/api/v1/events",
      input: z.strictObject({
        stream: z.stringbool().default(true).describe("False gives the pending ones and ends"),
      }),
      output: z.array(approvalSchema),
      events: z.discriminatedUnion("type", [
        z.object({ type: z.literal("pending"), approvals: z.array(approvalSchema) }),
        z.object({ type: z.literal("approval"), approval: approvalSchema }),
        z.object({ type: z.literal("result") }).describe("Foyer is stopping"),
      ]),
      async handle({ stream }, { emit, signal }) {
        const pending = approvals.pending().map(describe);
        if (!stream) return pending;

        const tell = (approval: Approval): void => {
          if (!approval.request.connection) emit({ type: "approval", approval: describe(approval) });
        };
        emit({ type: "pending", approvals: pending });
        approvals.on("changed", tell);
        await once(signal, "abort");
        approvals.off("changed", tell);
        return [];
      },
    }),
  ];
}
