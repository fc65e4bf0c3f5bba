import { z } from "zod";
import type { Report } from "../cli/driver.ts";

const count = z.number().nullish();
const usage = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .optional();

const typed = z.object({ type: z.string() });
const messageStart = z.object({ message: z.object({ usage }) });
const messageDelta = z.object({ delta: z.object({ stop_reason: z.string().nullish() }), usage });
const blockStart = z.object({
  content_block: z.object({ type: z.string(), id: z.string().default(""), name: z.string().default("") }),
});
const blockDelta = z.object({
  index: z.number(),
  delta: z.object({ text: z.string().optional(), partial_json: z.string().default("") }),
});

const WORKING: Report = { type: "working" };

/** Reads the Messages API's events, which Claude Code passes on as they come. */
export class MessageStream {
  private messages = 0;
  private isInMessage = false;
  private used: Record<string, number> = {};
  private stopReason: string | null | undefined;
  private call: { id: string; name: string; input: string } | undefined;

  read(event: unknown): Report {
    switch (typed.parse(event).type) {
      case "message_start":
        return this.begin(messageStart.parse(event).message.usage);
      case "content_block_start": {
        const { type, id, name } = blockStart.parse(event).content_block;
        this.call = type === "tool_use" ? { id, name, input: "" } : undefined;
        return WORKING;
      }
      case "content_block_delta": {
        const { index, delta } = blockDelta.parse(event);
        if (this.call) this.call.input += delta.partial_json;
        return delta.text ? { type: "text", block: `${this.messages} ${index}`, delta: delta.text } : WORKING;
      }
      case "content_block_stop":
        return this.call ? { type: "call", call: this.call } : WORKING;
      case "message_delta": {
        const { delta, usage } = messageDelta.parse(event);
        this.stopReason = delta.stop_reason;
        this.note(usage);
        return WORKING;
      }
      case "message_stop":
        return this.end();
      default:
        return WORKING;
    }
  }

  private begin(reported: z.infer<typeof usage>): Report {
    const wasInMessage = this.isInMessage;
    this.messages++;
    this.isInMessage = true;
    this.stopReason = undefined;
    this.used = {};
    this.note(reported);
    return wasInMessage ? { type: "retrying" } : WORKING;
  }

  private end(): Report {
    // A stream that breaks off gets its `message_stop` from Claude Code, but no reason.
    if (!this.stopReason) return { type: "refused", message: "the stream ended", statusCode: undefined };
    const { input_tokens = 0, cache_creation_input_tokens = 0, output_tokens: output = 0 } = this.used;
    const cached = this.used.cache_read_input_tokens ?? 0;
    this.isInMessage = false;
    const tokens = {
      input: input_tokens + cache_creation_input_tokens + cached,
      cached,
      cacheWritten: cache_creation_input_tokens,
      output,
    };
    return { type: "answered", tokens, cutOff: this.stopReason === "max_tokens" };
  }

  /** Each figure is a total so far. */
  private note(reported: z.infer<typeof usage>): void {
    for (const [key, value] of Object.entries(reported ?? {})) if (value) this.used[key] = value;
  }
}
