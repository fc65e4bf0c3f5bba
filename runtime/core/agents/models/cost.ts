import type { LanguageModelV3Prompt, LanguageModelV3Usage } from "@ai-sdk/provider";
import { z } from "zod";
import type { Usage } from "../../turns/usage.ts";
import type { ModelSettings } from "./settings.ts";

export interface CallTokens {
  /** Includes those that were read from the cache or written to it. */
  readonly input: number;
  readonly cached: number;
  readonly cacheWritten?: number;
  /** Includes reasoning. */
  readonly output: number;
}

const BYTES_PER_TOKEN = 4;
const CACHE_WRITE_FACTOR = 1.25;

const count = z.number().nonnegative().optional().catch(undefined);

/** What providers report that the SDKs do not read. */
const extraUsage = z
  .object({
    cost: count,
    total_tokens: count,
    cached_tokens: count,
    prompt_cache_hit_tokens: count,
    prompt_tokens_details: z.object({ cache_write_tokens: count }).nullish(),
  })
  .catch({});

/** Undefined when the provider reported nothing. */
export function usageOf(model: ModelSettings, reported: LanguageModelV3Usage): Usage | undefined {
  const { total: input = 0, cacheRead, cacheWrite } = reported.inputTokens;
  const { total: output = 0 } = reported.outputTokens;
  if (!input && !output) return undefined;

  const extra = extraUsage.parse(reported.raw ?? {});
  const usage = priced(model, {
    input,
    cached: cacheRead || extra.cached_tokens || extra.prompt_cache_hit_tokens || 0,
    cacheWritten: cacheWrite ?? extra.prompt_tokens_details?.cache_write_tokens,
    // Gemini and xAI count reasoning only in the total.
    output: Math.max(output, (extra.total_tokens ?? 0) - input),
  });
  return extra.cost ? { ...usage, usd: extra.cost } : usage;
}

/** For a call that reports nothing, so that budgets hold there too. `written` includes reasoning and arguments. */
export function estimateUsage(model: ModelSettings, prompt: LanguageModelV3Prompt, written: string): Usage {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  const withoutImages = JSON.stringify(prompt, (key, value) => (key === "data" ? undefined : value));
  return priced(model, { input: tokensIn(withoutImages), cached: 0, output: tokensIn(written) });
}

export function priced({ id, price }: ModelSettings, tokens: CallTokens): Usage {
  const { input: inputTokens, cached: cachedTokens, cacheWritten = 0, output: outputTokens } = tokens;
  const { input = 0, cachedInput = input, cacheWrite = input * CACHE_WRITE_FACTOR, output = 0 } = price ?? {};
  const fresh = inputTokens - cachedTokens - cacheWritten;
  const usd =
    (fresh * input + cachedTokens * cachedInput + cacheWritten * cacheWrite + outputTokens * output) /
    1_000_000;
  return { model: id, inputTokens, cachedTokens, outputTokens, usd };
}
