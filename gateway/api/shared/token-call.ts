import { Refusal } from "../../../runtime/core/errors.ts";
import type { Token } from "../../../runtime/core/people/tokens.ts";
import { type ApiParts, AwaitsApproval, type Call, Forbidden, Unavailable } from "../http/route.ts";
import type { TurnResult } from "./turn-result.ts";
import { untilEnded } from "./waiting.ts";

export type CallingParts = Pick<ApiParts, "basics" | "tokenRequests">;

/** Makes a tool call as a token: through the gate, and with no model. */
export async function resultOfCall(
  token: Token,
  { name, input }: { name: string; input: unknown },
  signal: AbortSignal,
  { basics, tokenRequests }: CallingParts,
): Promise<TurnResult & { turn_id: number }> {
  const turnId = await tokenRequests.call(token, name, input);
  const result = await untilEnded(turnId, signal, basics.records);
  if (!result) throw new Unavailable("Foyer is stopping, and goes on with the call after its next start.");
  return { ...result, turn_id: turnId };
}

/** The same for a route: gives the tool's text, or throws what the caller is to be answered. */
export async function callWithToken(
  { caller: { token }, signal }: Call,
  name: string,
  input: object,
  parts: CallingParts,
): Promise<string> {
  if (!token) throw new Error("The owner's requests are no tool calls.");
  const { status, text, approval_id, turn_id } = await resultOfCall(token, { name, input }, signal, parts);
  if (status === "done") return text;
  if (approval_id) throw new AwaitsApproval(approval_id);
  if (status === "cancelled") throw new Refusal("The request was cancelled.");
  throw parts.basics.records.audit.wasDenied(turn_id) ? new Forbidden(text) : new Refusal(text);
}
