import { z } from "zod";
import { sessionOfThread } from "../../runtime/core/people/tokens.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";

export const turnResultSchema = z.object({
  text: z.string().describe("Markdown: the answer, or why there is none"),
  status: z.enum(["done", "failed", "cancelled", "parked"]),
  session_id: z.string(),
  turn_id: z.int().nullable().describe("Null for a command"),
  approval_id: z.string().nullable().describe("What a parked turn waits for"),
  usage: z.object({ input_tokens: z.int(), cached_tokens: z.int(), output_tokens: z.int() }),
});

export type TurnResult = z.infer<typeof turnResultSchema>;

/** Undefined until the turn has ended. */
export function turnResult(
  { usage, waits, turns }: Repositories,
  { id, thread }: Turn,
): TurnResult | undefined {
  const result = turns.resultOf(id);
  if (!result) return undefined;
  const { state, text } = result;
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
