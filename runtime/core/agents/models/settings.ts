export const MODEL_APIS = ["openai", "openai-responses", "anthropic"] as const;
export type ModelApi = (typeof MODEL_APIS)[number];

export interface ModelSettings {
  /** Its key in the configuration. */
  readonly id: string;
  readonly api: ModelApi;
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  readonly contextTokens: number;
  readonly maxOutputTokens: number;
  readonly vision: boolean;
  /** How long the model may be silent. */
  readonly stallMs: number;
  /** The id of the model that takes over when this one fails. */
  readonly fallback: string | undefined;
  readonly proxy: string | undefined;
  /** It stands for a CLI's own sign-in, and has no address or key. An empty `model` is the CLI's default. */
  readonly isSignIn?: boolean;
  /** In dollars for a million tokens. */
  readonly price?: { readonly input: number; readonly cachedInput?: number; readonly output: number };
}

/** The chosen model, or the default when none was chosen or that one is gone. */
export function modelInUse(
  models: readonly ModelSettings[],
  chosen: string | undefined,
): ModelSettings | undefined {
  return models.find(({ id }) => id === chosen) ?? models[0];
}
