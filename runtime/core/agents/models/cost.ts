import type { LanguageModelV3Prompt, LanguageModelV3Usage } from "@ai-sdk/provider";
import type { Usage } from "../../turns/usage.ts";
import type { ModelSettings } from "./settings.ts";

export interface CallTokens {
  /** Includes the cached ones. */
  readonly input: number;
  readonly cached: number;
  readonly output: number;
}

const BYTES_PER_TOKEN = 4;

/** What the provider reported, or a reckoning where it reports nothing, so that budgets hold there too. */
export function usageOf(
  model: ModelSettings,
  reported: LanguageModelV3Usage,
  prompt: LanguageModelV3Prompt,
  answer: string,
): Usage {
  const { inputTokens, outputTokens } = reported;
  if (!inputTokens.total && !outputTokens.total) return reckonUsage(model, prompt, answer);
  return priced(model, {
    input: inputTokens.total ?? 0,
    cached: inputTokens.cacheRead ?? 0,
    output: outputTokens.total ?? 0,
  });
}

export function reckonUsage(model: ModelSettings, prompt: LanguageModelV3Prompt, answer: string): Usage {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  const withoutImages = JSON.stringify(prompt, (key, value) => (key === "data" ? undefined : value));
  return priced(model, { input: tokensIn(withoutImages), cached: 0, output: tokensIn(answer) });
}

export function priced({ id, price }: ModelSettings, tokens: CallTokens): Usage {
  const { input: inputTokens, cached: cachedTokens, output: outputTokens } = tokens;
  const { input = 0, cachedInput = input, output = 0 } = price ?? {};
  const usd =
    ((inputTokens - cachedTokens) * input + cachedTokens * cachedInput + outputTokens * output) / 1_000_000;
  return { model: id, inputTokens, cachedTokens, outputTokens, usd };
}
