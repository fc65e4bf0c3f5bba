import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Prompt,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { Deadline } from "../../async.ts";
import { type Clock, MINUTE_MS } from "../../clock.ts";
import { say } from "../../language/phrases.ts";
import type { AssistantEntry } from "../../turns/transcript.ts";
import type { Usage } from "../../turns/usage.ts";
import { Answer } from "./answer.ts";
import { estimateUsage, usageOf } from "./cost.ts";
import { checkStep, endless, explainFailure, inSeconds, ModelFailure, overflow } from "./failure.ts";
import { ERROR_TEXTS, quirksOf } from "./quirks.ts";
import { connectionKey, type ModelSettings, originOf, rootOf } from "./settings.ts";
import { asFetch, modelSend, type OpenSend, type Send } from "./transport.ts";
import type { ModelRequest, Provider } from "./wire.ts";

export interface ModelReply {
  readonly entry: AssistantEntry;
  readonly usage: Usage;
  /** It ended at the limit on output. */
  readonly cutOff: boolean;
}

/** Makes one model call, with no retry. */
export interface ModelCaller {
  /** Yields the text so far as it grows. Throws a `StepFailure`, also when it is stopped. */
  ask(model: ModelSettings, request: ModelRequest, signal: AbortSignal): AsyncGenerator<string, ModelReply>;
}

/** Far beyond any real answer. It ends a server that ignores the limit on output and loops. */
export const MAX_ANSWER_LENGTH = 1_000_000;
/** Pings alone keep a call alive for this long. */
const MAX_SILENT_THINKING_MS = 30 * MINUTE_MS;

/** Calls the provider itself. */
export class ModelClient implements ModelCaller {
  private readonly providers = new Map<string, Promise<Provider>>();
  /** What to do when bytes come, by the signal of the request. */
  private readonly listeners = new WeakMap<AbortSignal, () => void>();
  /** The models seen to omit the opening think tag, beside those listed in the quirks table. */
  private readonly omitThinkTag = new Set<string>();

  constructor(
    private readonly clock: Clock,
    private readonly openSend: OpenSend,
  ) {}

  async *ask(
    model: ModelSettings,
    { prompt, tools }: ModelRequest,
    signal: AbortSignal,
  ): AsyncGenerator<string, ModelReply> {
    const { clock } = this;
    const provider = await this.providerFor(model);
    const deadline = new Deadline(clock, model.stallMs, signal);
    let lastPartAt = clock.now();
    this.listeners.set(deadline.signal, () => {
      if (clock.now() - lastPartAt < MAX_SILENT_THINKING_MS) deadline.extend();
    });

    const answer = new Answer();
    const usage = (): Usage =>
      (answer.finish && usageOf(model, answer.finish.usage)) ?? estimateUsage(model, prompt, answer.written);
    // Its text may turn out to be reasoning, which no preview is to show.
    const holdsDrafts = quirksOf(model).omitsThinkTag || this.omitThinkTag.has(originOf(model));
    let hasBegun = false;
    try {
      const { stream } = await provider.doStream({
        prompt,
        tools: tools.map(
          (tool) => ({ type: "function", ...tool, strict: strictness(model) }) as LanguageModelV3FunctionTool,
        ),
        maxOutputTokens: model.maxOutputTokens,
        providerOptions: providerOptions(model, prompt),
        abortSignal: deadline.signal,
      });
      hasBegun = true;
      for await (const part of stream) {
        lastPartAt = clock.now();
        answer.add(part);
        if (answer.written.length > MAX_ANSWER_LENGTH) throw endless(model);
        if (part.type === "text-delta" && (answer.hasThought || !holdsDrafts) && answer.text)
          yield answer.text;
      }
      if (answer.omittedThinkTag) this.omitThinkTag.add(originOf(model));
      return replyOf(answer, model, usage());
    } catch (error) {
      const failure = deadline.isOver
        ? new ModelFailure("final", model, say`went silent for ${inSeconds(model.stallMs)}; try again`)
        : explainFailure(error, model);
      // A provider charges for every call that it accepted, also one that is stopped or fails.
      if (hasBegun || deadline.signal.aborted) failure.usage = usage();
      throw failure;
    } finally {
      deadline.clear();
    }
  }

  private providerFor(model: ModelSettings): Promise<Provider> {
    const key = connectionKey(model);
    const provider = this.providers.get(key) ?? this.connect(model);
    this.providers.set(key, provider);
    return provider;
  }

  private async connect(model: ModelSettings): Promise<Provider> {
    const send = await this.openSend(model.proxy);
    return loadProvider(
      model,
      modelSend(model, send, (request) => this.listeners.get(request)?.()),
    );
  }
}

/** The Responses API makes tools strict unless told otherwise, and then every optional argument is required. */
function strictness(model: ModelSettings): false | undefined {
  return model.api === "openai-responses" ? false : undefined;
}

function replyOf(answer: Answer, model: ModelSettings, usage: Usage): ModelReply {
  const { text, calls, hasCalls, finish } = answer;
  const { truncates, reasoningOn } = quirksOf(model);
  const { unified = "error", raw = "" } = finish?.finishReason ?? {};
  if (raw === "model_context_window_exceeded" || (truncates && usage.inputTokens >= model.contextTokens))
    throw overflow(model);
  // A stream that just ends leaves the SDKs at "other", with no word from the provider.
  if (unified === "error" || (unified === "other" && !raw) || ERROR_TEXTS.brokenFinish.test(raw))
    throw new ModelFailure("transient", model, say`broke off its answer; try again`);
  // OpenAI's own refusal ends in "stop", and is a whole answer.
  if ((unified === "content-filter" && raw !== "stop") || ERROR_TEXTS.filteredFinish.test(raw))
    throw new ModelFailure("final", model, say`declined to answer; try other words`);
  const cutOff = unified === "length";
  checkStep(model, { text, hasCalls: cutOff ? hasCalls : calls.length > 0, cutOff });

  const goesBack = calls.length > 0 || reasoningOn === "all";
  const native = goesBack ? { origin: originOf(model), message: answer.message() } : undefined;
  return { entry: { role: "assistant", text, calls, native }, usage, cutOff };
}

/** Loads the one SDK that a model needs. The key is always passed, or the SDK would take one from the environment. */
async function loadProvider(settings: ModelSettings, send: Send): Promise<Provider> {
  const { model, headers } = settings;
  const options = { baseURL: rootOf(settings), apiKey: settings.apiKey ?? "", headers, fetch: asFetch(send) };

  switch (quirksOf(settings).sdk ?? settings.api) {
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(options).messages(model);
    case "openai-responses":
      return (await import("@ai-sdk/openai")).createOpenAI(options).responses(model);
    case "mistral":
      return (await import("@ai-sdk/mistral")).createMistral(options).chat(model);
    case "openai":
      return (await import("./chat-completions.ts")).chatCompletions(settings, send);
  }
}

function providerOptions(
  model: ModelSettings,
  prompt: LanguageModelV3Prompt,
): SharedV3ProviderOptions | undefined {
  // The SDK recognises a reasoning model by its name, but on Azure the customer chooses the name.
  if (model.api === "openai-responses")
    return { openai: { store: false, forceReasoning: model.effort ? true : undefined } };

  // Set only if there is a block to drop, so that a retry without the block also omits the option.
  const mayDrop =
    quirksOf(model).bindsThinking &&
    model.effort !== "none" &&
    prompt.some(
      ({ role, content }) => role === "assistant" && content.some(({ type }) => type === "reasoning"),
    );
  return mayDrop
    ? { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: "drop_block" } } } }
    : undefined;
}
