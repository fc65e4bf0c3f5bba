import { z } from "zod";
import { SECOND_MS } from "../../clock.ts";
import { codeOf, messageOf, Refusal } from "../../errors.ts";
import { listed, say, type Words } from "../../language/phrase.ts";
import { shorten } from "../../text.ts";
import type { ModelSettings } from "./settings.ts";

/**
 * What to do next: `passing` may work if tried again, `overflow` with less context, `rejected` with a plainer
 * request. For `final` only another model helps.
 */
export type FailureKind = "passing" | "overflow" | "rejected" | "final";

/** Why a step came to nothing. Its message is one plain sentence for the chat. */
export class StepFailure extends Refusal {
  /** The provider never took the request on, so it cost nothing. */
  wasRefused = false;

  constructor(
    readonly kind: FailureKind,
    sentence: Words,
    readonly retryAfterMs?: number,
  ) {
    super(sentence);
  }
}

export class ModelFailure extends StepFailure {
  constructor(kind: FailureKind, model: ModelSettings, what: Words, retryAfterMs?: number) {
    super(kind, say`The model "${model.id}" ${what}.`, retryAfterMs);
  }
}

export function overflow(model: ModelSettings): ModelFailure {
  const remedy = say`send /new, or have an owner set models.${model.id}.contextTokens to its real window`;
  return new ModelFailure("overflow", model, say`cannot take this much text; ${remedy}`);
}

const RATE_LIMIT = /rate.?limit|too many requests|per min/i;
const OUT_OF_CREDIT = /insufficient.(quota|balance|credits)|credit balance|billing details/i;
const OVERFLOW =
  /prompt is (too long|longer)|context.(window|length|size)|token count .* exceeds|model token limit|range of input length/i;

/** The parts of the SDKs' errors that matter here. An error inside a stream has only a message. */
const sdkError = z.object({
  message: z.string().optional(),
  statusCode: z.number().optional(),
  responseBody: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
  error: z.object({ message: z.string() }).optional().catch(undefined),
});

export function explainFailure(error: unknown, model: ModelSettings): ModelFailure {
  if (error instanceof ModelFailure) return error;

  const parsed = sdkError.safeParse(error).data ?? {};
  const status = parsed.statusCode ?? 0;
  const body = parsed.responseBody ?? "";
  const said = providerWords(body) ?? parsed.error?.message ?? parsed.message ?? messageOf(error);
  const quoted = quotable(said);
  const setting = (key: Words): Words => say`an owner should check models.${model.id}.${key} in foyer.yaml`;
  const fail = (kind: FailureKind, what: Words): ModelFailure =>
    new ModelFailure(
      kind,
      model,
      what,
      Number(parsed.responseHeaders?.["retry-after"]) * SECOND_MS || undefined,
    );

  if (status === 402 || OUT_OF_CREDIT.test(said + body)) {
    return fail("final", say`has no credit left; an owner should top up the account`);
  }
  if (status === 429 || RATE_LIMIT.test(said))
    return fail("passing", say`is over its rate limit; try again in a minute`);
  if (status === 413 || OVERFLOW.test(said + body)) return overflow(model);
  if (status === 401 || /api.key/i.test(said))
    return fail("final", say`refused the API key; ${setting("apiKey")}`);
  if (status === 403) return fail("final", say`refused access (${quoted}); ${setting("apiKey")}`);
  if (status === 404)
    return fail("final", say`was not found at its provider; ${setting(listed(["model", "baseUrl"], "and"))}`);
  if (status >= 500 || status === 408)
    return fail("passing", say`is failing at its provider (HTTP ${status}); try again later`);
  if (status >= 400) return fail("rejected", say`refused the request (${quoted})`);

  const code = networkCode(error);
  return code && status === 0
    ? fail("passing", say`cannot be reached (${code}); try again later, or ${setting("baseUrl")}`)
    : fail("passing", say`broke off its answer (${quoted}); try again`);
}

export function inSeconds(ms: number): Words {
  return ms === SECOND_MS ? say`1 second` : say`${ms / SECOND_MS} seconds`;
}

/** Another's error, fit to stand in brackets in a sentence. No word is cut, since half a key could not be redacted. */
export function quotable(said: string): string {
  return shorten(said.replace(/\s+/g, " ").replace(/\.? ?$/, ""), 200).replace(/[!-~]+…$/, "…");
}

/** OpenAI wraps an error's text in an object, and Ollama and OpenRouter's video jobs give it bare. */
export const errorText = z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]);
const errorBody = z.object({ error: errorText });

/** Gemini wraps its error in an array. */
function providerWords(body: string): string | undefined {
  try {
    return errorBody.safeParse([JSON.parse(body)].flat()[0]).data?.error;
  } catch {
    return undefined;
  }
}

function networkCode(error: unknown): string | undefined {
  return error instanceof Error ? (codeOf(error) ?? networkCode(error.cause)) : undefined;
}
