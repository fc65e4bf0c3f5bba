import { z } from "zod";
import { PRESETS, presetAt } from "../../runtime/core/agents/models/presets.ts";
import { limitsOf } from "../../runtime/core/agents/models/quirks.ts";
import { EFFORTS, MODEL_APIS, type ModelSettings } from "../../runtime/core/agents/models/settings.ts";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { suggest } from "./problems.ts";
import {
  amount,
  apiKey,
  headers,
  name,
  oneOf,
  plainNames,
  proxy,
  proxyFor,
  section,
  webAddress,
  wholeNumber,
  yesOrNo,
} from "./values.ts";

const modelSchema = section({
  preset: oneOf(Object.keys(PRESETS)).optional(),
  api: oneOf(MODEL_APIS).optional(),
  baseUrl: webAddress.optional(),
  apiKey: apiKey.optional(),
  model: z.string(),
  contextTokens: wholeNumber(2000, 100_000_000).optional(),
  maxOutputTokens: wholeNumber(16, 1_000_000).optional(),
  vision: yesOrNo.optional(),
  effort: oneOf(EFFORTS).optional(),
  headers: headers.optional(),
  plain: plainNames,
  extraBody: z.record(z.string(), z.json()).optional(),
  // Node's HTTP client gives up after five silent minutes whatever is set here.
  stallSeconds: wholeNumber(1, 300).default(120),
  fallback: z.string().optional(),
  proxy: proxy.optional(),
  price: section({
    input: amount,
    cachedInput: amount.optional(),
    cacheWrite: amount.optional(),
    output: amount,
  }).optional(),
}).transform(({ contextTokens, maxOutputTokens, vision, ...entry }, context) => {
  const preset = entry.preset ? PRESETS[entry.preset] : undefined;
  const baseUrl = entry.baseUrl ?? preset?.baseUrl;

  const refuse = (key: string, message: string): never => {
    context.addIssue({ code: "custom", path: [key], message });
    return z.NEVER;
  };
  if (!baseUrl && entry.preset)
    return refuse(
      "baseUrl",
      "is missing. Add your resource's address, such as https://NAME.openai.azure.com.",
    );
  if (!baseUrl)
    return refuse("baseUrl", "is missing. Add it, or a `preset` such as openai, anthropic or ollama.");
  if (maxOutputTokens && contextTokens && maxOutputTokens > contextTokens * 0.75) {
    return refuse(
      "maxOutputTokens",
      "leaves no room for the conversation. Keep it under three quarters of contextTokens.",
    );
  }
  const model = {
    ...entry,
    preset: entry.preset ?? presetAt(baseUrl),
    api: entry.api ?? preset?.api ?? "openai",
    baseUrl,
    configured: { contextTokens, maxOutputTokens, vision },
  };
  return { ...model, ...limitsOf(model) };
});

export const modelsSchema = z.record(name, modelSchema).check((context) => {
  const ids = Object.keys(context.value);
  for (const [id, { fallback }] of Object.entries(context.value)) {
    if (fallback === undefined || findId(ids, fallback)) continue;
    const message = `names no key of models. ${suggest(fallback, ids)}`;
    context.issues.push({ code: "custom", input: fallback, path: [id, "fallback"], message });
  }
});

export function resolveModels(
  entries: z.infer<typeof modelsSchema>,
  commonProxy: string | undefined,
): ModelSettings[] {
  return Object.entries(entries).map(([id, { stallSeconds, ...entry }]) => {
    return {
      ...entry,
      id,
      apiKey: entry.apiKey,
      stallMs: stallSeconds * SECOND_MS,
      fallback: entry.fallback && findId(Object.keys(entries), entry.fallback),
      proxy: proxyFor(entry.proxy, commonProxy, entry.baseUrl),
    };
  });
}

/** The id that was meant, in any letter case. */
export function findId(ids: readonly string[], typed: string): string | undefined {
  return ids.find((id) => id === typed) ?? ids.find((id) => id.toLowerCase() === typed.toLowerCase());
}

/** A setting that names a model, in any letter case. */
export function modelKey(ids: readonly string[]): z.ZodType<string | undefined> {
  return z.string().transform((typed, context) => {
    const id = findId(ids, typed);
    if (!id) context.addIssue(`names no key of models. ${suggest(typed, ids)}`);
    return id;
  });
}
