import { z } from "zod";
import { SECOND_MS } from "../../clock.ts";
import { codeOf, messageOf, Refusal } from "../../errors.ts";
import { type LocalizedText, listed } from "../../language/phrase.ts";
import { say } from "../../language/phrases.ts";
import { grouped, shorten } from "../../text.ts";
import type { Usage } from "../../turns/usage.ts";
import { ERROR_TEXTS } from "./quirks.ts";
import type { ModelSettings } from "./settings.ts";

/** Grouped by the remedy that may help. */
export type FailureKind =
  /** Another try. */
  | "transient"
  /** A longer wait. */
  | "busy"
  /** Less context. */
  | "overflow"
  /** A lower limit on output. */
  | "output"
  /** Leaving out images. */
  | "images"
  /** Leaving out some other part of the history. */
  | "rejected"
  /** Telling the model that it said nothing. */
  | "empty"
  /** Telling the model that its call was too long. */
  | "cut-call"
  /** Only another model. */
  | "final";

/** Why a step failed. Its message is one plain sentence for the chat. */
export class StepFailure extends Refusal {
  /** What the call cost. Undefined when the provider never took the request on. */
  usage: Usage | undefined;
  retryAfterMs: number | undefined;
  /** The window that the provider named in refusing an overflow. */
  contextTokens: number | undefined;

  constructor(
    readonly kind: FailureKind,
    sentence: LocalizedText,
  ) {
    super(sentence);
  }
}

export class ModelFailure extends StepFailure {
  constructor(kind: FailureKind, model: ModelSettings, what: LocalizedText) {
    super(kind, say`The model "${model.id}" ${what}.`);
  }
}

export function overflow(model: ModelSettings): ModelFailure {
  const remedy = say`send /new, or have an owner set models.${model.id}.contextTokens to its real window`;
  return new ModelFailure("overflow", model, say`cannot take this much text; ${remedy}`);
}

export function tooSmall(model: ModelSettings): ModelFailure {
  const remedy = say`an owner should raise it at the server, and in models.${model.id}.contextTokens if that is set`;
  const what = say`has a window of ${grouped(model.contextTokens)} tokens, too small for Foyer's instructions; ${remedy}`;
  return new ModelFailure("final", model, what);
}

export function endless(model: ModelSettings): ModelFailure {
  return new ModelFailure("final", model, say`would not stop writing; try again`);
}

/** Throws for a step that is of no use: it says nothing, or the limit on output cut it off in a call. */
export function checkStep(
  model: ModelSettings,
  step: { text: string; hasCalls: boolean; cutOff: boolean },
): void {
  const remedy = (): LocalizedText => say`an owner can raise models.${model.id}.maxOutputTokens`;
  if (step.cutOff && step.hasCalls) {
    const what = say`ran out of output in a tool call, which was not made; ask for less at once, or ${remedy()}`;
    throw new ModelFailure("cut-call", model, what);
  }
  if (step.text.trim() || step.hasCalls) return;
  throw step.cutOff
    ? new ModelFailure("final", model, say`used up its output before it began to answer; ${remedy()}`)
    : new ModelFailure("empty", model, say`gave an empty answer; try again`);
}

/** The parts of the SDKs' errors that matter here. An error inside a stream has a message, and perhaps a code. */
const sdkError = z.object({
  message: z.string().optional(),
  statusCode: z.number().optional(),
  code: z.int().min(400).max(599).optional().catch(undefined),
  responseBody: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
  error: z.object({ message: z.string() }).optional().catch(undefined),
});

export function explainFailure(error: unknown, model: ModelSettings): ModelFailure {
  if (error instanceof ModelFailure) return error;

  const parsed = sdkError.safeParse(error).data ?? {};
  const body = parsed.responseBody ?? "";
  const said = providerWords(body) ?? parsed.error?.message ?? parsed.message ?? messageOf(error);
  const status = parsed.statusCode ?? parsed.code ?? 0;
  const failure = classify({ status, said, body, code: networkCode(error) }, model);

  const seconds = Number(parsed.responseHeaders?.["retry-after"] ?? ERROR_TEXTS.retryIn.exec(said)?.[1]);
  failure.retryAfterMs = Math.ceil(seconds * SECOND_MS) || undefined;
  failure.contextTokens = Number(ERROR_TEXTS.window.exec(said)?.[1]?.replaceAll(",", "")) || undefined;
  return failure;
}

function classify(
  { status, said, body, code }: { status: number; said: string; body: string; code: string | undefined },
  model: ModelSettings,
): ModelFailure {
  const says = (text: keyof typeof ERROR_TEXTS): boolean => ERROR_TEXTS[text].test(`${said} ${body}`);
  const fail = (kind: FailureKind, what: LocalizedText): ModelFailure => new ModelFailure(kind, model, what);
  const setting = (key: LocalizedText): LocalizedText =>
    say`an owner should check models.${model.id}.${key} in foyer.yaml`;
  const quoted = quotable(said);

  if (status === 429 && says("dailyQuota"))
    return fail("final", say`has used up its quota for the day; try tomorrow, or another model`);
  // Gemini speaks of billing in a limit that ends within seconds.
  if (status === 402 || (says("noCredit") && !says("retryIn"))) {
    // OpenRouter refuses a limit on output that the credit would not cover.
    const kind = says("outputLimit") ? "output" : "final";
    return fail(kind, say`has no credit left; an owner should top up the account`);
  }
  if (status === 413) return overflow(model);
  if (status === 429 || ERROR_TEXTS.rateLimit.test(said))
    return fail("busy", say`is over its rate limit; try again in a minute`);
  if (says("overflow")) return overflow(model);
  if (status === 401 || /api.key/i.test(said))
    return fail("final", say`refused the API key; ${setting("apiKey")}`);
  if (status === 403) return fail("final", say`refused access (${quoted}); ${setting("apiKey")}`);

  // For want of vision, OpenRouter answers 404 and llama.cpp 500. A missing model's name may hold such a word too.
  const isAboutImages = ERROR_TEXTS.images.test(said.replaceAll(model.model, ""));
  if (status >= 400 && isAboutImages) return fail("images", say`refused the request (${quoted})`);
  if (status === 404 && !/no endpoints found that/i.test(said))
    return fail("final", say`was not found at its provider; ${setting(listed(["model", "baseUrl"], "and"))}`);
  if (status >= 500 || status === 408) {
    const kind = status === 503 || status === 529 || says("overloaded") ? "busy" : "transient";
    if (!says("template"))
      return fail(kind, say`is failing at its provider (HTTP ${status}); try again later`);
  }
  if (status >= 400)
    return fail(says("outputLimit") ? "output" : "rejected", say`refused the request (${quoted})`);

  return code && status === 0
    ? fail("transient", say`cannot be reached (${code}); try again later, or ${setting("baseUrl")}`)
    : fail(says("overloaded") ? "busy" : "transient", say`broke off its answer (${quoted}); try again`);
}

export function inSeconds(ms: number): LocalizedText {
  return ms === SECOND_MS ? say`1 second` : say`${ms / SECOND_MS} seconds`;
}

/** An outside error, shortened to be quoted in brackets. No word is cut, since half a key could not be redacted. */
export function quotable(said: string): string {
  return shorten(said.replace(/\s+/g, " ").replace(/\.? ?$/, ""), 200).replace(/[!-~]+…$/, "…");
}

/** OpenAI wraps an error's text in an object, and Ollama and OpenRouter's video jobs give it bare. */
export const errorText = z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]);

/** OpenRouter's own text is "Provider returned error", and the provider's is inside. Mistral wraps nothing. */
const errorBody = z.union([
  z
    .object({ error: z.object({ metadata: z.object({ raw: z.string() }) }) })
    .transform(({ error }): string => {
      return providerWords(error.metadata.raw) ?? error.metadata.raw;
    }),
  z.object({ error: errorText }).transform(({ error }) => error),
  errorText,
]);

/** Gemini wraps its error in an array. */
function providerWords(body: string): string | undefined {
  try {
    return errorBody.safeParse([JSON.parse(body)].flat()[0]).data;
  } catch {
    return undefined;
  }
}

function networkCode(error: unknown): string | undefined {
  return error instanceof Error ? (codeOf(error) ?? networkCode(error.cause)) : undefined;
}
