/**
 * Chat completions, in the dialect of each provider that speaks them. It is put together from the SDK's parts, since
 * the SDK's own model passes each event through four web streams, which took a sixth of a turn's time.
 */
import { STATUS_CODES } from "node:http";
import { convertToOpenAICompatibleChatMessages, prepareTools } from "@ai-sdk/openai-compatible/internal";
import { APICallError } from "@ai-sdk/provider";
import { readChunks } from "./chat-chunks.ts";
import { type Quirks, quirksOf } from "./quirks.ts";
import { type JsonObject, type ModelSettings, rootOf } from "./settings.ts";
import { type HttpAnswer, headersOf, type Send } from "./transport.ts";
import type { Provider } from "./wire.ts";

const MAX_REFUSAL_BYTES = 1_000_000;

/** As the SDK writes it. */
interface Message {
  readonly role: string;
  readonly content: string | readonly JsonObject[] | null;
  readonly tool_calls?: readonly JsonObject[];
}

export function chatCompletions(model: ModelSettings, send: Send): Provider {
  const quirks = quirksOf(model);
  const url = `${rootOf(model)}/chat/completions`;
  const headers = headersOf(model, {
    "content-type": "application/json",
    ...(model.apiKey && { authorization: `Bearer ${model.apiKey}` }),
  });
  return {
    async doStream({ prompt, tools, maxOutputTokens, abortSignal: signal }) {
      const body = JSON.stringify({
        model: model.model,
        tools: prepareTools({ tools }).tools,
        stream: true,
        stream_options: { include_usage: true },
        [quirks.maxTokensKey]: maxOutputTokens,
        messages: inDialect(convertToOpenAICompatibleChatMessages(prompt) as Message[], quirks),
      });
      const answer = await send(url, { method: "POST", headers, body, signal });
      if (answer.status >= 300) throw await refusalOf(answer, url);
      return { stream: readChunks(answer.body) };
    },
  };
}

async function refusalOf({ status, headers, body }: HttpAnswer, url: string): Promise<APICallError> {
  let said = Buffer.alloc(0);
  for await (const bytes of body) {
    said = Buffer.concat([said, bytes]);
    if (said.length > MAX_REFUSAL_BYTES) break;
  }
  return new APICallError({
    message: STATUS_CODES[status] ?? `HTTP ${status}`,
    url,
    requestBodyValues: undefined,
    statusCode: status,
    responseHeaders: headers,
    responseBody: String(said),
  });
}

function inDialect(messages: readonly Message[], quirks: Quirks): Message[] {
  return messages.map((message, index) => {
    if (message.role === "assistant") {
      return {
        ...(quirks.reasoningOn === "all" && { reasoning_content: "" }),
        ...(quirks.signsCalls ? withSignature(message) : message),
      };
    }
    const endsPrefix = message.role === "system" || index === messages.length - 1;
    return quirks.needsCacheMarks && endsPrefix ? withCacheMark(message) : message;
  });
}

/** Google's own mark for a call that another model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

function withSignature(message: Message): Message {
  const [first, ...others] = message.tool_calls ?? [];
  return first ? { ...message, tool_calls: [{ extra_content: UNSIGNED, ...first }, ...others] } : message;
}

function withCacheMark({ content, ...message }: Message): Message {
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  const last = parts.findLastIndex(({ type }) => type === "text");
  return { ...message, content: parts.with(last, { ...parts[last], cache_control: { type: "ephemeral" } }) };
}
