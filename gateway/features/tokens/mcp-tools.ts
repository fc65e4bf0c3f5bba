import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { reaches, type Token } from "../../../runtime/core/people/tokens.ts";
import { isSetUp, specOf, type ToolRegistry } from "../../../runtime/core/tools/registry.ts";
import type { Tool } from "../../../runtime/core/tools/tool.ts";
import type { GatewayContext } from "../../context.ts";
import type { CallerTurns } from "../../http/caller-turns.ts";
import { approvalOf, MAX_WAIT_SECONDS, type TurnResult, turnResult, untilOver } from "../../http/waiting.ts";

export interface McpServerDeps {
  readonly context: GatewayContext;
  readonly callerTurns: CallerTurns;
  readonly tools: ToolRegistry;
}

const APPROVAL_WAIT = {
  name: "approval_wait",
  description: "Wait for a call that is pending approval. Once it is approved, this gives the call's result.",
  readOnly: true,
  input: z.object({
    approval_id: z.string().max(20),
    // Clients commonly give a call up after a minute.
    seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(45).describe("How long to wait at most"),
  }),
};

/** Other MCP servers' tools are not passed on. Nor are `tool_search`, `file_send` and those for an agent's own task. */
function isOwn({ scope }: Tool): boolean {
  return !/^(mcp|integrations|work)\./.test(scope) && scope !== "tools.search" && scope !== "files.send";
}

/** Also one that the token does not reach: that is for the gate to deny, and to audit. */
export function isServed(name: string, { tools }: McpServerDeps): boolean {
  const tool = tools.find(name);
  return name === APPROVAL_WAIT.name || (tool !== undefined && isOwn(tool));
}

export function listTools(token: Token, { tools }: McpServerDeps): McpTool[] {
  const reached = tools.all().filter((tool) => isOwn(tool) && isSetUp(tool) && reaches(token, tool.scope));
  return [...reached, APPROVAL_WAIT].map((tool) => {
    const spec = specOf(tool);
    const inputSchema = { ...spec.inputSchema, type: "object" as const };
    return { ...spec, inputSchema, annotations: { readOnlyHint: tool.readOnly } };
  });
}

export async function callTool(
  token: Token,
  call: { name: string; input: unknown },
  signal: AbortSignal,
  deps: McpServerDeps,
): Promise<CallToolResult> {
  if (call.name === APPROVAL_WAIT.name) return waitForApproval(token, call.input, signal, deps);
  const caller = { account: token.account, isOwner: false, token };
  return answerOf(
    await deps.callerTurns.call(caller, deps.context.repos.chats.get(token.chatId), call, signal),
  );
}

async function waitForApproval(
  token: Token,
  written: unknown,
  signal: AbortSignal,
  { context }: McpServerDeps,
): Promise<CallToolResult> {
  const { repos } = context;
  const input = APPROVAL_WAIT.input.safeParse(written);
  if (!input.success) return failure(`Invalid arguments:\n${z.prettifyError(input.error)}`);

  const asked = approvalOf(token, input.data.approval_id, repos);
  const { id, state, continuationId } = await untilOver(asked, input.data.seconds, signal, context);
  if (state === "pending") return pending(id);
  if (state !== "approved" || continuationId === null)
    return failure(`Not run: approval ${id} is ${state}. Do not look for a way round it.`);
  const result = turnResult(repos, repos.turns.get(continuationId));
  return result ? answerOf(result) : pending(id, "is approved, and still running");
}

function answerOf({ status, text, approval_id }: TurnResult): CallToolResult {
  if (approval_id) return pending(approval_id);
  if (status === "cancelled") return failure("The call was cancelled. It may have done part of its work.");
  return { content: [{ type: "text", text }], isError: status !== "done" };
}

/** Some clients show the model only the structured content, so that says it all too. */
function pending(id: string, standing = "waits for approval"): CallToolResult {
  const text = `Pending: the call ${standing}. Do not repeat it. approval_wait with approval_id "${id}" gives its result.`;
  return {
    content: [{ type: "text", text }],
    structuredContent: { status: "pending", approval_id: id, text },
  };
}

export function failure(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
