/** Chat completions, in the dialect of each provider that speaks them. */
import {
  createOpenAICompatible,
  type MetadataExtractor,
  type OpenAICompatibleProviderSettings,
} from "@ai-sdk/openai-compatible";
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { z } from "zod";
import { type Quirks, quirksOf } from "./quirks.ts";
import type { JsonObject, ModelSettings } from "./settings.ts";

/** As the SDK writes it. */
interface Message {
  readonly role: string;
  readonly content: string | readonly JsonObject[] | null;
  readonly tool_calls?: readonly JsonObject[];
}

export function chatCompletions(
  settings: ModelSettings,
  options: Omit<OpenAICompatibleProviderSettings, "name">,
): LanguageModelV3 {
  const quirks = quirksOf(settings);
  return createOpenAICompatible({
    ...options,
    // The SDK files Gemini's thought signatures under this name, and sends back only those under "google".
    name: "google",
    includeUsage: true,
    metadataExtractor: reasoningDetails,
    transformRequestBody: ({ max_tokens, messages, ...body }) => ({
      ...body,
      [quirks.maxTokensKey]: max_tokens,
      messages: inDialect(messages, quirks),
    }),
  }).chatModel(settings.model);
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

const detail = z.record(z.string(), z.json());
type Detail = z.infer<typeof detail>;

const chunkWithDetails = z.object({
  choices: z.tuple([z.object({ delta: z.object({ reasoning_details: z.array(detail).nullish() }) })]),
});

/** OpenRouter wants `reasoning_details` back with a tool call. The SDK sends whatever is under `openaiCompatible`. */
const reasoningDetails: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: Detail[] = [];
    return {
      processChunk(chunk) {
        const fragments = chunkWithDetails.safeParse(chunk).data?.choices[0].delta.reasoning_details;
        for (const fragment of fragments ?? []) addFragment(details, fragment);
      },
      buildMetadata: () =>
        details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
    };
  },
};

/** A text or a summary streams in pieces, and its signature holds only for the whole. Encrypted ones come whole. */
function addFragment(details: Detail[], fragment: Detail): void {
  const whole = details.findLast(({ type, index }) => type === fragment.type && index === fragment.index);
  if (!whole || fragment.type === "reasoning.encrypted") return void details.push(fragment);
  for (const [key, value] of Object.entries(fragment)) {
    if (key === "text" || key === "summary") whole[key] = `${whole[key] ?? ""}${value ?? ""}`;
    else whole[key] ||= value;
  }
}
