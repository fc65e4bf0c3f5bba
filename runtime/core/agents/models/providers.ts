import type { MetadataExtractor } from "@ai-sdk/openai-compatible";
import type { JSONValue, LanguageModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import { z } from "zod";
import type { ModelSettings } from "./settings.ts";

export interface Provider {
  readonly model: LanguageModelV3;
  readonly options?: SharedV3ProviderOptions;
}

/** The address without the endpoint, which people often paste along. */
export function rootOf(settings: ModelSettings): string {
  return settings.baseUrl.replace(/(\/(chat\/completions|responses|messages))?\/*$/, "");
}

/** Loads the one SDK that a model needs. The key is always passed, or the SDK would take one from the environment. */
export async function loadProvider(
  settings: ModelSettings,
  fetch: typeof globalThis.fetch,
): Promise<Provider> {
  const baseURL = rootOf(settings);
  const apiKey = settings.apiKey ?? "";

  switch (settings.api) {
    case "anthropic": {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      const versioned = baseURL.endsWith("/v1") ? baseURL : `${baseURL}/v1`;
      return { model: createAnthropic({ baseURL: versioned, apiKey, fetch }).messages(settings.model) };
    }
    case "openai-responses": {
      const { createOpenAI } = await import("@ai-sdk/openai");
      const model = createOpenAI({ baseURL, apiKey, fetch }).responses(settings.model);
      return { model, options: { openai: { store: false } } };
    }
    case "openai": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const provider = createOpenAICompatible({
        // The SDK files Gemini's thought signatures under this name, and sends back only those under "google".
        name: "google",
        baseURL,
        apiKey,
        fetch,
        includeUsage: true,
        metadataExtractor: reasoningDetails,
        transformRequestBody: (body) => (wantsCompletionTokens(settings) ? renameMaxTokens(body) : body),
      });
      return { model: provider.chatModel(settings.model) };
    }
  }
}

/** OpenAI's reasoning models refuse `max_tokens`, while other servers ignore its newer name. */
function wantsCompletionTokens({ baseUrl, model }: ModelSettings): boolean {
  return new URL(baseUrl).hostname === "api.openai.com" || /^(o\d|gpt-[5-9])/.test(model);
}

function renameMaxTokens({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

const chunkWithDetails = z.object({
  choices: z.tuple([z.object({ delta: z.object({ reasoning_details: z.array(z.json()).optional() }) })]),
});

/** OpenRouter wants `reasoning_details` back with a tool call. The SDK sends whatever is under `openaiCompatible`. */
const reasoningDetails: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: JSONValue[] = [];
    return {
      processChunk(chunk) {
        details.push(...(chunkWithDetails.safeParse(chunk).data?.choices[0].delta.reasoning_details ?? []));
      },
      buildMetadata: () =>
        details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
    };
  },
};
