/** Waiting for turns and approvals. Both are rows, so a wait that is given up can be taken up again, also after a restart. */

import { z } from "zod";
import { Deadline } from "../../runtime/core/async.ts";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { sessionOfThread, type Token } from "../../runtime/core/people/tokens.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Wait } from "../../runtime/core/turns/waits.ts";
import type { GatewayContext } from "../context.ts";
import { NotFound } from "./failures.ts";

export const turnResultSchema = z.object({
  text: z.string().describe("Markdown: the answer, or why there is none"),
  status: z.enum(["done", "failed", "cancelled", "parked"]),
  session_id: z.string(),
  turn_id: z.int().nullable().describe("Null for a command"),
  approval_id: z.string().nullable().describe("What a parked turn waits for"),
  usage: z.object({ input_tokens: z.int(), cached_tokens: z.int(), output_tokens: z.int() }),
});

export type TurnResult = z.infer<typeof turnResultSchema>;

/** Undefined until the turn has ended, and any that its task went on in without waiting. */
export function turnResult({ usage, waits, turns }: Repositories, asked: Turn): TurnResult | undefined {
  const { id, thread } = turns.follow(asked.id);
  const result = turns.resultOf(id);
  if (!result) return undefined;
  const { text } = result;
  const state = result.state === "continued" ? "cancelled" : result.state;
  const tokens = usage.ofTurn(id);
  return {
    text,
    status: state,
    session_id: sessionOfThread(thread),
    turn_id: id,
    approval_id: state === "parked" ? (waits.ofTurn(id)?.id ?? null) : null,
    usage: {
      input_tokens: tokens.inputTokens,
      cached_tokens: tokens.cachedTokens,
      output_tokens: tokens.outputTokens,
    },
  };
}

export function commandResult(text: string, session_id: string): TurnResult {
  const usage = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };
  return { text, status: "done", session_id, turn_id: null, approval_id: null, usage };
}

export const MAX_WAIT_SECONDS = 240;

/** To a token, the approvals of others do not exist. */
export function approvalOf(token: Token, id: string, { waits, turns }: Repositories): Wait {
  const approval = waits.find(id);
  if (approval && turns.get(approval.turnId).tokenId === token.id) return approval;
  throw new NotFound("This token has asked for no approval with that id.");
}

/** Undefined when `signal` aborts first. The turn goes on regardless. */
export async function untilEnded(
  turnId: number,
  signal: AbortSignal,
  repos: Repositories,
): Promise<TurnResult | undefined> {
  const result = (): TurnResult | undefined => turnResult(repos, repos.turns.get(turnId));
  await until(() => result() !== undefined, signal, repos);
  return result();
}

/** The approval, once it is decided and the turn that follows has ended, or as it stands after `seconds`. */
export async function untilOver(
  { id }: Wait,
  seconds: number,
  signal: AbortSignal,
  { repos, clock }: GatewayContext,
): Promise<Wait> {
  function isOver(): boolean {
    const approval = repos.waits.get(id);
    if (approval.continuationId === null) return approval.state !== "pending";
    return turnResult(repos, repos.turns.get(approval.continuationId)) !== undefined;
  }

  const deadline = new Deadline(clock, seconds * SECOND_MS, signal);
  if (seconds > 0) await until(isOver, deadline.signal, repos);
  deadline.clear();
  return repos.waits.get(id);
}

function until(isSo: () => boolean, signal: AbortSignal, { waits, turns }: Repositories): Promise<void> {
  return new Promise((resolve) => {
    function check(): void {
      if (!signal.aborted && !isSo()) return;
      waits.off("changed", check);
      turns.off("ended", check);
      signal.removeEventListener("abort", check);
      resolve();
    }
    waits.on("changed", check);
    turns.on("ended", check);
    signal.addEventListener("abort", check);
    check();
  });
}
