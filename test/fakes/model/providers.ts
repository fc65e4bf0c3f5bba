// What each provider does beyond its API: what it lists, what it refuses, and how it writes an answer.
import { createHash } from "node:crypto";
import type { Api, ModelRequest } from "./request.ts";
import type { Answer } from "./streams.ts";

export type Refusal = { status: number; error: string };

export interface Provider {
  api: Api;
  /** Its entry in `foyer.yaml`, less the address and the key. */
  settings: { preset?: string; model: string; api?: Api };
  /** Where its API lies, if not under `/v1`. */
  root?: string;
  /** Its other routes, given its window. */
  routes?(contextTokens: number): Record<string, object>;
  refuse?(request: ModelRequest): Refusal | false | undefined;
  overflow?: string;
  /** Whether it caches only what is marked. */
  needsCacheMarks?: boolean;
  answer?(request: ModelRequest, usual: Answer): Partial<Answer>;
}

const bad = (error: string, status = 400): Refusal => ({ status, error });
const hasImages = ({ messages }: ModelRequest) => messages.some(({ images }) => images.length > 0);
const assistantsOf = ({ body }: ModelRequest) => body.messages.filter(({ role }) => role === "assistant");
const listing = (...data: object[]) => ({ "/v1/models": { data } });

const reserving =
  (...names: string[]) =>
  ({ tools, messages }: ModelRequest) => {
    const used = [...tools, ...messages.flatMap(({ calls }) => calls.map(({ name }) => name))];
    const name = names.find((reserved) => used.includes(reserved));
    return name && bad(`The function name ${name} is reserved`);
  };

/** Of all that a message follows. Where the cache marks are does not count. */
function signatureAfter({ system, body }: ModelRequest, index: number, thought: string): string {
  const plain = (key: string, value) => {
    if (key === "cache_control") return undefined;
    return key === "content" && typeof value === "string" ? [{ type: "text", text: value }] : value;
  };
  const before = JSON.stringify([system, body.tools, body.messages.slice(0, index), thought], plain);
  return createHash("sha256").update(before).digest("hex");
}

const THOUGHT = "Let me think this through.";
const signed = (request: ModelRequest, { reasoning = THOUGHT }: Answer) => ({
  reasoning,
  signature: signatureAfter(request, request.body.messages.length, reasoning),
});

function hasStaleThinking(request: ModelRequest): boolean {
  return request.body.messages.some(({ role, content, reasoning_details }, index) => {
    const blocks = role === "assistant" ? (reasoning_details ?? [content].flat()) : [];
    return blocks
      .filter((block) => block?.type === "thinking" || block?.type === "reasoning.text")
      .some(
        ({ thinking, text, signature }) => signature !== signatureAfter(request, index, thinking ?? text),
      );
  });
}

const STALE = bad("Invalid `signature` in `thinking` block. The block is bound to a different conversation.");

function anthropicLimits({ raw, messages }: ModelRequest) {
  if (Buffer.byteLength(raw) > 32_000_000) return bad("Request exceeds the maximum size", 413);
  const ids = messages.flatMap(({ calls }) => calls.map(({ id }) => id));
  if (new Set(ids).size < ids.length) return bad("`tool_use` ids must be unique");
  const isLarge = messages.some(({ images }) => images.some((image) => image.length > 5 * 2 ** 20));
  return isLarge && bad("image exceeds 5 MB maximum");
}

const wantsReasoningBack = (request: ModelRequest) =>
  request.tools.length > 0 &&
  assistantsOf(request).some(({ reasoning_content }) => reasoning_content === undefined) &&
  bad("The `reasoning_content` in the thinking mode must be passed back to the API.");

const thinksPlainly = (_: ModelRequest, { reasoning = THOUGHT }: Answer) => ({
  reasoning,
  signature: undefined,
});

/** Both tags are split over chunks. */
function thinksInContent(opening: string[]) {
  return (_: ModelRequest, { reasoning = THOUGHT, chunks }: Answer) => ({
    reasoning: undefined,
    chunks: (async function* () {
      yield* [...opening, reasoning, "\n</th", "ink>", "\n\n"];
      yield* chunks;
    })(),
  });
}

function breaksGrammar({ body }: ModelRequest) {
  const bounds = [...JSON.stringify(body.tools ?? []).matchAll(/"max(?:Length|Items)":(\d+)/g)];
  return (
    bounds.some(([, bound]) => Number(bound) >= 2000) &&
    bad("Failed to initialize samplers: failed to parse grammar")
  );
}

const onOpenRouter = (id: string, context_length: number, input_modalities: string[]) => ({
  id,
  context_length,
  architecture: { input_modalities },
  top_provider: { max_completion_tokens: 128_000 },
  supported_parameters: ["tools"],
  pricing: { prompt: "0.000003", completion: "0.000015", input_cache_read: "0.0000003" },
});

const openRouterRoutes = (window: number) =>
  listing(
    onOpenRouter("anthropic/claude-sonnet-5.5", window, ["text", "image"]),
    onOpenRouter("vendor/text-only", window, ["text"]),
    { ...onOpenRouter("vendor/no-tools", window, ["text"]), supported_parameters: [] },
  );

export const PROVIDERS = {
  anthropic: {
    api: "anthropic",
    settings: { preset: "anthropic", model: "claude-sonnet-5-5" },
    routes: (max_input_tokens) =>
      listing({
        id: "claude-sonnet-5-5",
        max_input_tokens,
        max_tokens: 128_000,
        capabilities: { image_input: { supported: true } },
      }),
    refuse(request) {
      const drops = request.body.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";
      return anthropicLimits(request) || (!drops && hasStaleThinking(request) && STALE);
    },
    answer: signed,
  },

  "anthropic, an older model": {
    api: "anthropic",
    settings: { preset: "anthropic", model: "claude-haiku-4-5" },
    refuse: (request) =>
      anthropicLimits(request) ||
      (request.body.thinking?.block_binding && bad("thinking.block_binding: Extra inputs are not permitted")),
    answer: signed,
  },

  openai: {
    api: "openai-responses",
    settings: { preset: "openai", model: "gpt-6-sol" },
    refuse: reserving("tool_search"),
    answer: () => ({ reasoning: THOUGHT }),
  },

  azure: {
    api: "openai-responses",
    settings: { preset: "azure", model: "our-deployment" },
    root: "/openai/v1",
    refuse: reserving("tool_search"),
  },

  openrouter: {
    api: "openai",
    settings: { preset: "openrouter", model: "anthropic/claude-sonnet-5.5" },
    routes: openRouterRoutes,
    refuse: (request) => anthropicLimits(request) || (hasStaleThinking(request) && STALE),
    needsCacheMarks: true,
    answer: (request, usual) => ({
      ...signed(request, usual),
      inFragments: true,
      extraUsage: { cost: 0.0125 },
    }),
  },

  "openrouter, a model without vision": {
    api: "openai",
    settings: { preset: "openrouter", model: "vendor/text-only" },
    refuse: (request) => hasImages(request) && bad("No endpoints found that support image input", 404),
  },

  "openrouter, Grok": {
    api: "openai",
    settings: { preset: "openrouter", model: "x-ai/grok-4.7" },
    refuse: reserving("tool_search", "web_search"),
  },

  xai: {
    api: "openai",
    settings: { preset: "xai", model: "grok-4.7" },
    refuse: reserving("tool_search", "web_search"),
    overflow: "This model's maximum prompt length is WINDOW but the request contains more tokens.",
  },

  deepseek: {
    api: "openai",
    settings: { preset: "deepseek", model: "deepseek-flash" },
    refuse: wantsReasoningBack,
    answer: thinksPlainly,
  },

  kimi: {
    api: "openai",
    settings: { preset: "kimi", model: "kimi-k3" },
    refuse: wantsReasoningBack,
    answer: (request, usual) => ({
      ...thinksPlainly(request, usual),
      // It numbers a conversation's calls afresh after a summary.
      calls: usual.calls.map((call, index) => ({ ...call, id: `functions.${call.name}:${index}` })),
      extraUsage: { prompt_tokens_details: undefined, cached_tokens: usual.usage.cached },
    }),
  },

  gemini: {
    api: "openai",
    settings: { preset: "gemini", model: "gemini-3.8-flash" },
    refuse: (request) =>
      (Buffer.byteLength(request.raw) > 20_000_000 && bad("Request payload size exceeds the limit")) ||
      (assistantsOf(request).some(
        ({ tool_calls }) => tool_calls && !tool_calls[0].extra_content?.google?.thought_signature,
      ) &&
        bad("Function call is missing a thought_signature in functionCall parts.")),
    answer: (_, { usage }) => ({
      reasoning: THOUGHT,
      extraUsage: { total_tokens: usage.input + usage.output + 100 },
    }),
  },

  glm: {
    api: "openai",
    settings: { preset: "glm", model: "glm-5.4" },
    overflow: "Prompt exceeds max length",
    answer: thinksPlainly,
  },

  mistral: {
    api: "openai",
    settings: { preset: "mistral", model: "mistral-medium-latest" },
    routes: (max_context_length) =>
      listing({
        id: "mistral-medium-latest",
        max_context_length,
        capabilities: { vision: true, function_calling: true },
      }),
    refuse({ body, messages, raw }) {
      if (body.stream_options || raw.includes('"reasoning_content"'))
        return bad("Extra inputs are not permitted", 422);
      if (messages.some(({ role }, index) => role === "user" && messages[index - 1]?.role === "tool"))
        return bad("Unexpected role 'user' after role 'tool'");
      const isOdd = messages.some(({ calls }) => calls.some(({ id }) => !/^[a-z\d]{9}$/i.test(id)));
      return isOdd && bad("Tool call id must be a-z, A-Z, 0-9, with a length of 9.");
    },
    answer: (_, { calls }) => ({
      isTerse: true,
      calls: calls.map((call) => ({ ...call, id: call.id.slice(5).padStart(9, "m") })),
    }),
  },

  minimax: {
    api: "anthropic",
    settings: { preset: "minimax", model: "MiniMax-M3" },
    refuse: ({ body }) => body.thinking?.block_binding && bad("invalid params"),
    answer: signed,
  },

  "minimax, over chat completions": {
    api: "openai",
    settings: { api: "openai", model: "MiniMax-M3" },
    answer: thinksInContent(["<th", "ink>\n"]),
  },

  llamacpp: {
    api: "openai",
    settings: { preset: "llamacpp", model: "qwq" },
    routes: (n_ctx) => ({
      ...listing({ id: "qwq-32b.gguf", owned_by: "llamacpp", meta: { n_ctx } }),
      "/props": { default_generation_settings: { n_ctx }, modalities: { vision: false } },
    }),
    refuse: (request) =>
      breaksGrammar(request) || (hasImages(request) && bad("image input is not supported", 500)),
    overflow: "request exceeds the available context size (WINDOW tokens), try increasing it",
    answer: thinksInContent([]),
  },

  lmstudio: {
    api: "openai",
    settings: { preset: "lmstudio", model: "google/gemma-4" },
    routes: (context_length) => ({
      ...listing({ id: "google/gemma-4", owned_by: "organization_owner" }),
      "/api/v1/models": {
        models: [
          { key: "an-embedder", loaded_instances: [] },
          {
            key: "google/gemma-4",
            max_context_length: 262_144,
            loaded_instances: [{ id: "google/gemma-4", config: { context_length } }],
            capabilities: { vision: true },
          },
        ],
      },
    }),
    refuse: breaksGrammar,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;
