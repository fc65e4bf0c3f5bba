export const MODEL_APIS = ["openai", "openai-responses", "anthropic"] as const;
export type ModelApi = (typeof MODEL_APIS)[number];

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
type Effort = (typeof EFFORTS)[number];

export type JsonObject = Readonly<Record<string, unknown>>;

export interface ModelLimits {
  readonly contextTokens: number;
  readonly maxOutputTokens: number;
  readonly vision: boolean;
}

/** In dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly cachedInput?: number;
  readonly cacheWrite?: number;
  readonly output: number;
}

/** Its limits are the best that is known. `ModelDiscovery` gives a copy with those that its server reports. */
export interface ModelSettings extends ModelLimits {
  /** Its key in the configuration. */
  readonly id: string;
  /** The one that the configuration names, or else the one that has its address. */
  readonly preset: string | undefined;
  readonly api: ModelApi;
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  /** The limits that the configuration sets. */
  readonly configured: Partial<ModelLimits>;
  readonly effort?: Effort;
  readonly headers?: Readonly<Record<string, string>>;
  /** Merged into each request. A null removes that key. */
  readonly extraBody?: JsonObject;
  /** How long the provider may send nothing at all. */
  readonly stallMs: number;
  /** The id of the model that takes over when this one fails. */
  readonly fallback: string | undefined;
  readonly proxy: string | undefined;
  /** It represents a CLI's own sign-in, and has no address or key. An empty `model` is the CLI's default. */
  readonly isSignIn?: boolean;
  readonly price?: Price;
}

/** The chosen model, or the default when none was chosen or that one is gone. */
export function modelInUse(
  models: readonly ModelSettings[],
  chosen: string | undefined,
): ModelSettings | undefined {
  return models.find(({ id }) => id === chosen) ?? models[0];
}

/** Names the model whose reasoning and signatures a stored step holds. No other model takes them. */
export function originOf(model: ModelSettings): string {
  return `${model.api} ${model.model}`;
}

/** The same for all settings that reach the same model in the same way. */
export function connectionKey(settings: ModelSettings): string {
  const { preset, api, baseUrl, apiKey, model, effort, headers, extraBody, proxy } = settings;
  return JSON.stringify([preset, api, baseUrl, apiKey, model, effort, headers, extraBody, proxy]);
}

/** The address that endpoints are added to. People often paste one along, or only Azure's host. */
export function rootOf({ baseUrl, api, preset }: Pick<ModelSettings, "baseUrl" | "api" | "preset">): string {
  const root = baseUrl.replace(/(\/(chat\/completions|responses|messages))?\/*$/, "");
  if (api === "anthropic") return root.endsWith("/v1") ? root : `${root}/v1`;
  const azure = preset === "azure" ? /^(\w+:\/\/[^/]+)(\/openai\b.*)?$/.exec(root) : null;
  return azure ? `${azure[1]}/openai/v1` : root;
}
