import { z } from "zod";
import type { Report } from "../cli/driver.ts";

const delta = z.object({ itemId: z.string(), delta: z.string() });
const rawItem = z.object({
  item: z.object({
    type: z.string(),
    call_id: z.string().nullish(),
    name: z.string().nullish(),
    arguments: z.unknown().optional(),
    input: z.unknown().optional(),
  }),
});
const completedItem = z.object({
  item: z.object({ type: z.string(), id: z.string(), text: z.string().nullish() }),
});
const response = z.object({
  usage: z
    .object({ inputTokens: z.number(), cachedInputTokens: z.number(), outputTokens: z.number() })
    .nullish(),
});
const problem = z.object({ message: z.string(), codexErrorInfo: z.unknown().optional() });
const completedTurn = z.object({ turn: z.object({ status: z.string(), error: problem.nullish() }) });
const retry = z.object({ willRetry: z.boolean() });

/** Codex names some refusals, and drops their HTTP status. */
const STATUSES: Readonly<Record<string, number>> = {
  badRequest: 400,
  unauthorized: 401,
  usageLimitExceeded: 402,
  modelNotFound: 404,
  contextWindowExceeded: 413,
  rateLimitExceeded: 429,
  internalServerError: 500,
  serverOverloaded: 503,
};

const WORKING: Report = { type: "working" };
const NO_TOKENS = { input: 0, cached: 0, output: 0 };

/** Reads the notifications of one turn. */
export class TurnEvents {
  private readonly streamed = new Set<string>();

  read(method: string, params: unknown): Report {
    switch (method) {
      case "item/agentMessage/delta": {
        const { itemId, delta: text } = delta.parse(params);
        this.streamed.add(itemId);
        return { type: "text", block: itemId, delta: text };
      }
      case "item/completed": {
        const { type, id, text } = completedItem.parse(params).item;
        const isNew = type === "agentMessage" && !this.streamed.delete(id);
        return isNew && text ? { type: "text", block: id, delta: text } : WORKING;
      }
      case "rawResponseItem/completed": {
        const { type, call_id: id, name, arguments: json, input } = rawItem.parse(params).item;
        const isCall = type.endsWith("_call") && id && name;
        return isCall ? { type: "call", call: { id, name, input: textOf(json ?? input) } } : WORKING;
      }
      // `thread/tokenUsage/updated` comes only after the tools have run.
      case "rawResponse/completed": {
        const { usage } = response.parse(params);
        const tokens = usage
          ? { input: usage.inputTokens, cached: usage.cachedInputTokens, output: usage.outputTokens }
          : NO_TOKENS;
        return { type: "answered", tokens, cutOff: false };
      }
      case "error":
        return retry.parse(params).willRetry ? { type: "retrying" } : WORKING;
      case "turn/completed": {
        const { status, error } = completedTurn.parse(params).turn;
        return status === "completed" ? { type: "ended" } : refusal(error ?? { message: status });
      }
      default:
        return WORKING;
    }
  }
}

function textOf(input: unknown): string {
  return typeof input === "string" ? input : JSON.stringify(input ?? {});
}

function refusal({ message, codexErrorInfo: info }: z.infer<typeof problem>): Report {
  if (/incomplete.*max_output_tokens/i.test(message))
    return { type: "answered", tokens: NO_TOKENS, cutOff: true };
  const [, status] = /(?:status|httpStatusCode")\W+([45]\d\d)\b/.exec(JSON.stringify([info, message])) ?? [];
  const named = Object.entries(STATUSES).find(([name]) => name === info)?.[1];
  // Of a 400 it gives the bare body.
  const statusCode = status ? Number(status) : (named ?? (message.startsWith("{") ? 400 : undefined));
  // The address can be an internal one, and is nothing for a chat.
  return { type: "refused", message: message.replace(/,? (for )?url:? \S+/g, ""), statusCode };
}
