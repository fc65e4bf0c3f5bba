import type { LanguageModelV3FunctionTool, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Clock } from "../../clock.ts";
import { say } from "../../language/phrase.ts";
import type { ToolSpec } from "../../tools/tool.ts";
import type { AssistantEntry } from "../../turns/transcript.ts";
import type { Usage } from "../../turns/usage.ts";
import { Watchdog } from "../../watchdog.ts";
import { Answer } from "./answer.ts";
import { usageOf } from "./cost.ts";
import { directFetch } from "./direct-fetch.ts";
import { explainFailure, inSeconds, ModelFailure, overflow } from "./failure.ts";
import { loadProvider, type Provider } from "./providers.ts";
import type { ModelSettings } from "./settings.ts";

export interface ModelRequest {
  readonly prompt: LanguageModelV3Prompt;
  readonly tools: readonly ToolSpec[];
}

export interface ModelReply {
  readonly entry: AssistantEntry;
  readonly usage: Usage;
  /** It ended at the limit on output. */
  readonly cutOff: boolean;
}

/** Makes one model call, with no retry. */
export interface ModelCaller {
  /** Yields the text so far as it grows. Throws a `StepFailure`. */
  ask(model: ModelSettings, request: ModelRequest, signal: AbortSignal): AsyncGenerator<string, ModelReply>;
}

export type OpenFetch = (proxy: string | undefined) => Promise<typeof fetch>;

/** Far beyond any real answer. It ends a server that ignores the limit on output and loops. */
export const MAX_ANSWER_LENGTH = 1_000_000;

/** Names the model whose reasoning and signatures a stored step holds. No other model takes them. */
export function originOf(model: ModelSettings): string {
  return `${model.api} ${model.model}`;
}

/** Calls the provider itself. */
export class ModelClient implements ModelCaller {
  private readonly providers = new WeakMap<ModelSettings, Promise<Provider>>();

  constructor(
    private readonly clock: Clock,
    private readonly openFetch: OpenFetch,
  ) {}

  async *ask(
    model: ModelSettings,
    request: ModelRequest,
    signal: AbortSignal,
  ): AsyncGenerator<string, ModelReply> {
    const provider = await this.providerFor(model);
    const watchdog = new Watchdog(this.clock, model.stallMs, signal);
    const answer = new Answer();
    let hasBegun = false;
    try {
      const { stream } = await provider.model.doStream({
        prompt: request.prompt,
        tools: request.tools.map(
          (tool) => ({ type: "function", ...tool, strict: strictness(model) }) as LanguageModelV3FunctionTool,
        ),
        maxOutputTokens: model.maxOutputTokens,
        providerOptions: provider.options,
        abortSignal: watchdog.signal,
      });
      hasBegun = true;
      for await (const part of stream) {
        watchdog.feed();
        answer.add(part);
        if (answer.text.length > MAX_ANSWER_LENGTH)
          throw new ModelFailure("final", model, say`would not stop writing; try again`);
        if (part.type === "text-delta") yield answer.text;
      }
      return replyOf(answer, model, request);
    } catch (error) {
      if (!watchdog.stalled) throw Object.assign(explainFailure(error, model), { wasRefused: !hasBegun });
      throw new ModelFailure("final", model, say`went silent for ${inSeconds(model.stallMs)}; try again`);
    } finally {
      watchdog.dismiss();
    }
  }

  private providerFor(model: ModelSettings): Promise<Provider> {
    const provider = this.providers.get(model) ?? this.connect(model);
    this.providers.set(model, provider);
    return provider;
  }

  private async connect(model: ModelSettings): Promise<Provider> {
    return loadProvider(model, model.proxy ? await this.openFetch(model.proxy) : directFetch);
  }
}

/** The Responses API makes tools strict unless told otherwise, and then every optional argument is required. */
function strictness(model: ModelSettings): false | undefined {
  return model.api === "openai-responses" ? false : undefined;
}

function replyOf(answer: Answer, model: ModelSettings, { prompt }: ModelRequest): ModelReply {
  const { text, calls, finish } = answer;
  const reason = finish?.finishReason;
  if (reason?.raw === "model_context_window_exceeded") throw overflow(model);
  // A stream that just ends leaves the SDKs at "other", with no word from the provider.
  if (!finish || reason?.unified === "error" || (reason?.unified === "other" && !reason.raw)) {
    throw new ModelFailure("passing", model, say`broke off its answer; try again`);
  }
  if (!text.trim() && calls.length === 0) throw noAnswer(reason?.unified, model);

  const native = calls.length > 0 ? { origin: originOf(model), message: answer.message() } : undefined;
  return {
    entry: { role: "assistant", text, calls, native },
    usage: usageOf(model, finish.usage, prompt, text + calls.map((call) => call.input).join("")),
    cutOff: reason?.unified === "length",
  };
}

export function noAnswer(reason: string | undefined, model: ModelSettings): ModelFailure {
  if (reason === "content-filter")
    return new ModelFailure("final", model, say`declined to answer; try other words`);
  if (reason !== "length") return new ModelFailure("passing", model, say`gave an empty answer; try again`);
  const remedy = say`an owner can raise models.${model.id}.maxOutputTokens`;
  return new ModelFailure("final", model, say`used up its output before it began to answer; ${remedy}`);
}
