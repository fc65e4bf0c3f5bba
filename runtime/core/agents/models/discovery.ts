import { json } from "node:stream/consumers";
/** Asks a model's server what it offers: its models, and their windows, vision and prices. */
import { z } from "zod";
import { Deadline } from "../../async.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../clock.ts";
import { limitsOf } from "./quirks.ts";
import { connectionKey, type ModelLimits, type ModelSettings, type Price, rootOf } from "./settings.ts";
import { headersOf, type OpenSend, type Send } from "./transport.ts";

export interface ListedModel extends Partial<ModelLimits> {
  readonly id: string;
  readonly price?: Price;
  /** The kind of local server that lists it, where its list shows that. */
  readonly preset?: string;
}

type Report = Omit<ListedModel, "id">;

/** Short, since a user's message waits for the answer. */
const TIMEOUT_MS = 3 * SECOND_MS;
/** A local server may have been started anew, with another window. */
const FRESH_MS = 10 * MINUTE_MS;
const RETRY_MS = 10 * SECOND_MS;

/** Knows each model's limits as its server last reported them. It asks only when a model is about to be used. */
export class ModelDiscovery {
  private readonly reports = new Map<string, Report>();
  private readonly lookUps = new Map<string, { done: Promise<void>; staleAt: number }>();

  constructor(
    private readonly clock: Clock,
    private readonly openSend: OpenSend,
  ) {}

  /** Never fails. If the server does not answer, the last known limits are used. */
  async describe(model: ModelSettings): Promise<ModelSettings> {
    if (model.isSignIn) return model;
    const key = connectionKey(model);
    if (this.clock.now() >= (this.lookUps.get(key)?.staleAt ?? 0)) {
      const lookUp = { done: this.lookUp(model, key), staleAt: this.clock.now() + FRESH_MS };
      lookUp.done = lookUp.done.catch(() => {
        lookUp.staleAt = this.clock.now() + RETRY_MS;
      });
      this.lookUps.set(key, lookUp);
    }
    await this.lookUps.get(key)?.done;
    return this.known(model);
  }

  known(model: ModelSettings): ModelSettings {
    const report = this.reports.get(connectionKey(model));
    if (!report) return model;
    const served = { ...model, preset: model.preset ?? report.preset };
    return { ...served, ...limitsOf(served, report), price: model.price ?? report.price };
  }

  /** Keeps a limit that a refusal has shown. */
  note(model: ModelSettings, limits: Partial<ModelLimits>): void {
    const key = connectionKey(model);
    this.reports.set(key, { ...this.reports.get(key), ...limits });
  }

  private async lookUp(model: ModelSettings, key: string): Promise<void> {
    const send = await this.openSend(model.proxy);
    const ask = async (url: string, body?: object, maxWaitMs = TIMEOUT_MS): Promise<unknown> => {
      const deadline = new Deadline(this.clock, maxWaitMs);
      return askServer(model, send, deadline.signal, url, body).finally(() => deadline.clear());
    };
    const models = modelsIn(await ask(listAddress(model)));
    const listed = models.find(({ id }) => isSameModel(id, model.model));
    // llama.cpp answers with the model that it has loaded, whatever a request calls it.
    const found = listed ?? (models.length === 1 && models[0]?.preset === "llamacpp" ? models[0] : undefined);
    if (!found) return;

    const preset = model.preset ?? found.preset;
    const local = LOCAL_SERVERS[preset ?? ""];
    const more = await local?.(rootOf(model).replace(/\/v1$/, ""), { ...model, model: found.id }, ask);
    const told = [this.reports.get(key), found, more].flatMap((report) => Object.entries(report ?? {}));
    this.reports.set(key, Object.fromEntries(told.filter(([, value]) => value !== undefined)));
  }
}

/** The models that the provider lists and that may take tools. Empty when it lists none, or not for this key. */
export async function listModels(
  model: ModelSettings,
  send: Send,
  signal: AbortSignal,
): Promise<ListedModel[]> {
  return modelsIn(await askServer(model, send, signal, listAddress(model)));
}

/** Gemini and Ollama spell a name out in these ways. */
function isSameModel(listed: string, name: string): boolean {
  return [name, `models/${name}`, `${name}:latest`].includes(listed);
}

function listAddress(model: ModelSettings): string {
  return `${rootOf(model)}/models${model.api === "anthropic" ? "?limit=1000" : ""}`;
}

/** Undefined if the server has no such route. Throws if the failure is temporary. */
async function askServer(
  model: ModelSettings,
  send: Send,
  signal: AbortSignal,
  url: string,
  body?: object,
): Promise<unknown> {
  const { api, apiKey } = model;
  const headers = headersOf(model, {
    ...(api === "anthropic" && { "anthropic-version": "2023-06-01" }),
    ...(apiKey && (api === "anthropic" ? { "x-api-key": apiKey } : { authorization: `Bearer ${apiKey}` })),
  });

  const posted = body && { method: "POST", body: JSON.stringify(body) };
  const { status, body: said } = await send(url, { headers, signal, redirect: "error", ...posted });
  const answer = await json(said).catch(() => undefined);
  if (status === 503 || signal.aborted) throw new Error("It is not ready.");
  return status < 300 ? answer : undefined;
}

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const tokens = maybe(z.int().min(256));
const perMillion = maybe(z.coerce.number().min(0)).transform(
  (perToken) => perToken && Number((perToken * 1_000_000).toPrecision(10)),
);

/** One entry of `/models`, with what each provider adds to it. */
const listEntry = z.object({
  id: z.string(),
  owned_by: maybe(z.string()),
  // Anthropic
  max_input_tokens: tokens,
  max_tokens: tokens,
  // Anthropic and Mistral
  capabilities: maybe(
    z.object({
      image_input: maybe(z.object({ supported: z.boolean() })),
      vision: maybe(z.boolean()),
      function_calling: maybe(z.boolean()),
    }),
  ),
  // OpenRouter, and the first also Kimi
  context_length: tokens,
  top_provider: maybe(z.object({ max_completion_tokens: tokens })),
  architecture: maybe(z.object({ input_modalities: z.array(z.string()) })),
  supported_parameters: maybe(z.array(z.string())),
  pricing: maybe(
    z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion,
      input_cache_write: perMillion,
    }),
  ),
  // Mistral, vLLM, Groq and llama.cpp
  max_context_length: tokens,
  max_model_len: tokens,
  context_window: tokens,
  meta: maybe(z.object({ n_ctx: tokens })),
});

const LOCAL_OWNERS: Readonly<Record<string, string>> = {
  llamacpp: "llamacpp",
  library: "ollama",
  organization_owner: "lmstudio",
};

function modelsIn(answer: unknown): ListedModel[] {
  const entries = z.object({ data: z.array(maybe(listEntry)) }).safeParse(answer).data?.data ?? [];
  return entries.flatMap((entry) => {
    const { capabilities, pricing } = entry ?? {};
    const takesTools =
      entry?.supported_parameters?.includes("tools") ?? capabilities?.function_calling ?? true;
    if (!entry || !takesTools) return [];

    const { prompt: input, completion: output, input_cache_read, input_cache_write } = pricing ?? {};
    const hasPrice = input !== undefined && output !== undefined;
    return {
      id: entry.id,
      preset: LOCAL_OWNERS[entry.owned_by ?? ""],
      contextTokens:
        entry.max_input_tokens ??
        entry.context_length ??
        entry.max_context_length ??
        entry.max_model_len ??
        entry.context_window ??
        entry.meta?.n_ctx,
      maxOutputTokens: entry.max_tokens ?? entry.top_provider?.max_completion_tokens,
      vision:
        capabilities?.image_input?.supported ??
        capabilities?.vision ??
        entry.architecture?.input_modalities.includes("image"),
      price: hasPrice
        ? { input, output, cachedInput: input_cache_read, cacheWrite: input_cache_write }
        : undefined,
    };
  });
}

type Ask = (url: string, body?: object, maxWaitMs?: number) => Promise<unknown>;
type LocalServer = (root: string, model: ModelSettings, ask: Ask) => Promise<Report>;

/** These tell the window that a model was loaded with, at routes of their own. */
const LOCAL_SERVERS: Readonly<Record<string, LocalServer>> = {
  async llamacpp(root, { model }, ask) {
    const props = z.object({
      default_generation_settings: maybe(z.object({ n_ctx: tokens })),
      modalities: maybe(z.object({ vision: z.boolean() })),
    });
    const { data } = props.safeParse(await ask(`${root}/props?${new URLSearchParams({ model })}`));
    return { contextTokens: data?.default_generation_settings?.n_ctx, vision: data?.modalities?.vision };
  },

  async ollama(root, { model, stallMs }, ask) {
    const shown = z.object({ capabilities: z.array(z.string()) });
    const loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
    const { data } = shown.safeParse(await ask(`${root}/api/show`, { model }));
    // It chooses the window as it loads a model, which a request without a prompt makes it do.
    await ask(`${root}/api/generate`, { model }, stallMs);
    const running = loaded.safeParse(await ask(`${root}/api/ps`)).data?.models;
    return {
      contextTokens: running?.find(({ name }) => name === model)?.context_length,
      vision: data?.capabilities.includes("vision"),
    };
  },

  async lmstudio(root, { model }, ask) {
    const entry = z.object({
      key: z.string(),
      capabilities: maybe(z.object({ vision: z.boolean() })),
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: tokens }) })),
    });
    const { data } = z
      .object({ models: z.array(maybe(entry)) })
      .safeParse(await ask(`${root}/api/v1/models`));
    const found = data?.models.find(
      (other) => other?.key === model || other?.loaded_instances.some(({ id }) => id === model),
    );
    return {
      contextTokens: found?.loaded_instances[0]?.config.context_length,
      vision: found?.capabilities?.vision,
    };
  },
};
