// Writes an answer as each API streams it.
import { randomUUID } from "node:crypto";
import type { Api } from "./request.ts";

export interface Answer {
  chunks: Iterable<string> | AsyncIterable<string>;
  calls: { id: string; name: string; arguments: string }[];
  reasoning?: string;
  signature?: string;
  /** As OpenRouter streams Claude's reasoning: in pieces, with the signature last. */
  inFragments?: boolean;
  /** As Mistral streams: each call in one piece, and the usage with the finish reason. */
  isTerse?: boolean;
  cutOff?: boolean;
  /** In place of the usual finish reason. */
  finish?: string;
  extraUsage?: object;
  usage: { input: number; cached: number; written: number; output: number };
}

/** What each API attaches to reasoning, and wants back with the tool calls. */
export const SIGNATURE = "signed-by-the-fake";

/** Yield it among a reply's chunks for a sign of life that says nothing. */
export const PING = "\0ping";

async function* chat(answer: Answer) {
  const { chunks, calls, reasoning, signature, cutOff, finish, usage } = answer;
  const delta = (delta, finish_reason = null) => ({
    id: "chat-1",
    choices: [{ index: 0, delta, finish_reason }],
  });

  yield delta({ role: "assistant" });
  if (reasoning && answer.inFragments) {
    const detail = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
    for (const text of reasoning.split(/(?= )/))
      yield delta({ reasoning: text, reasoning_details: [{ ...detail, text }] });
    yield delta({ reasoning_details: [{ ...detail, signature }] });
  } else if (reasoning) {
    const reasoning_details = signature && [{ type: "reasoning.encrypted", data: signature }];
    yield delta({ reasoning_content: reasoning, reasoning_details });
  }
  for await (const content of chunks) yield content === PING ? PING : delta({ content });
  for (const [index, { id, name, arguments: json }] of calls.entries()) {
    const extra_content = reasoning && signature && { google: { thought_signature: signature } };
    const first = answer.isTerse ? json : "";
    yield delta({
      tool_calls: [{ index, id, type: "function", function: { name, arguments: first }, extra_content }],
    });
    if (!answer.isTerse) yield delta({ tool_calls: [{ index, function: { arguments: json } }] });
  }
  const last = delta({}, finish ?? (cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop"));
  const used = {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
    ...answer.extraUsage,
  };
  yield* answer.isTerse ? [{ ...last, usage: used }] : [last, { choices: [], usage: used }];
  yield "[DONE]";
}

async function* responses({ chunks, calls, reasoning, cutOff, usage }: Answer) {
  let index = 0;
  const added = (item) => ({ type: "response.output_item.added", output_index: index, item });
  const done = (item) => ({ type: "response.output_item.done", output_index: index++, item });

  yield { type: "response.created", response: { id: "resp_1", created_at: 1, model: "fake" } };
  if (reasoning) {
    const item = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: SIGNATURE };
    yield added(item);
    yield done(item);
  }
  const message = { type: "message", id: `msg_${randomUUID()}`, role: "assistant", content: [] };
  let text = "";
  for await (const delta of chunks) {
    if (delta === PING) {
      yield PING;
      continue;
    }
    if (!text) yield added(message);
    text += delta;
    yield { type: "response.output_text.delta", item_id: message.id, delta };
  }
  if (text) yield done({ ...message, content: [{ type: "output_text", text, annotations: [] }] });
  for (const { id, name, arguments: json } of calls) {
    const item = { type: "function_call", id: `fc_${id}`, call_id: id, name };
    yield added({ ...item, arguments: "" });
    yield done({ ...item, arguments: json, status: "completed" });
  }
  yield {
    type: cutOff ? "response.incomplete" : "response.completed",
    response: {
      id: "resp_1",
      incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
      usage: {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
      },
    },
  };
}

async function* anthropic({ chunks, calls, reasoning, signature, cutOff, finish, usage }: Answer) {
  let index = 0;
  const start = (content_block) => ({ type: "content_block_start", index, content_block });
  const delta = (delta) => ({ type: "content_block_delta", index, delta });
  const stop = () => ({ type: "content_block_stop", index: index++ });

  const input = {
    input_tokens: usage.input - usage.cached - usage.written,
    cache_read_input_tokens: usage.cached,
    cache_creation_input_tokens: usage.written,
  };
  const message = { id: `msg_${randomUUID()}`, role: "assistant", model: "fake", content: [], usage: input };
  yield { type: "message_start", message };
  if (reasoning) {
    yield start({ type: "thinking", thinking: "" });
    yield delta({ type: "thinking_delta", thinking: reasoning });
    yield delta({ type: "signature_delta", signature });
    yield stop();
  }
  yield start({ type: "text", text: "" });
  for await (const text of chunks)
    yield text === PING ? { type: "ping" } : delta({ type: "text_delta", text });
  yield stop();
  for (const { id, name, arguments: partial_json } of calls) {
    yield start({ type: "tool_use", id, name, input: {} });
    yield delta({ type: "input_json_delta", partial_json });
    yield stop();
  }
  const stop_reason = finish ?? (cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn");
  yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } };
  yield { type: "message_stop" };
}

const STREAMS = { openai: chat, "openai-responses": responses, anthropic };

export async function* frames(api: Api, answer: Answer): AsyncGenerator<string> {
  for await (const event of STREAMS[api](answer)) {
    const name = event.type ? `event: ${event.type}\n` : "";
    yield event === PING
      ? ": still thinking\n\n"
      : `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  }
}
