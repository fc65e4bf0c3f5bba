/** All that differs between providers and between models, as data. The figures are those of January 2027. */
import type { JsonObject, ModelApi, ModelLimits, ModelSettings } from "./settings.ts";

export interface Quirks extends ModelLimits {
  /** Names that the provider keeps for itself. Foyer's go by another name on the wire. */
  readonly reservedTools: readonly string[];
  /** Which assistant messages take their reasoning back. */
  readonly reasoningOn: "calls" | "all";
  /** A thinking block is refused once anything before it has changed, unless the request says to drop it. */
  readonly bindsThinking?: boolean;
  /** A step's first call needs a thought signature, or a mark that it has none. */
  readonly signsCalls?: boolean;
  /** Its content may begin with reasoning that has only a closing tag. */
  readonly omitsThinkTag?: boolean;
  /** Over chat completions too, it caches only what is marked. */
  readonly needsCacheMarks?: boolean;
  /** Only the assistant may speak after a tool's result. */
  readonly answersResults?: boolean;
  /** It drops what exceeds its window, and does not refuse it. */
  readonly truncates?: boolean;
  readonly maxTokensKey: "max_tokens" | "max_completion_tokens";
  /** Where `effort` goes in a request. */
  readonly effortAt: readonly string[];
  /** What to send for `effort: none`, where the provider has no such value. */
  readonly noEffort?: JsonObject;
  /** Its own package takes the place of the one for its API. */
  readonly sdk?: "mistral";
}

/** A row applies when all of its conditions match. */
interface Row extends Partial<Quirks> {
  readonly api?: ModelApi;
  readonly preset?: RegExp;
  readonly model?: RegExp;
}

const USUAL: Quirks = {
  contextTokens: 128_000,
  maxOutputTokens: 32_000,
  vision: true,
  reservedTools: [],
  reasoningOn: "calls",
  maxTokensKey: "max_tokens",
  effortAt: ["reasoning_effort"],
};

const MILLION = { contextTokens: 1_000_000, maxOutputTokens: 64_000 };
const THINKING_OFF = { thinking: { type: "disabled" } };

/** A later row overrides an earlier one. A row without a preset also holds behind a router. */
const TABLE: readonly Row[] = [
  { api: "anthropic", effortAt: ["output_config", "effort"], noEffort: THINKING_OFF },
  { api: "openai-responses", effortAt: ["reasoning", "effort"], reservedTools: ["tool_search"] },

  { preset: /^anthropic/, contextTokens: 200_000 },
  { model: /claude/, contextTokens: 200_000, maxOutputTokens: 64_000 },
  { model: /claude-[a-z]+-(4[.-][6-9]\b|[5-9]\b)/, ...MILLION },
  { model: /claude-(fable-5-[1-9]\b|[a-z]+-5-[5-9]\b|[a-z]+-[6-9]\b)/, bindsThinking: true },

  { model: /\bgpt-4o/, maxOutputTokens: 16_384 },
  { model: /\bgpt-4\.1/, contextTokens: 1_000_000 },
  { model: /\bgpt-[5-9]/, contextTokens: 272_000, maxOutputTokens: 64_000 },
  // OpenAI's reasoning models refuse the older name, while other servers ignore the newer one.
  { model: /^(o\d|gpt-[5-9])/, maxTokensKey: "max_completion_tokens" },
  { preset: /^(openai|azure)/, maxTokensKey: "max_completion_tokens" },

  { model: /gemini/, ...MILLION },
  { model: /gemini-4-(argon|carbon)/, maxOutputTokens: 32_000 },
  { model: /^(models\/)?gemini-(?![12]\.)/, signsCalls: true },

  { model: /grok/, reservedTools: ["tool_search", "web_search"], maxOutputTokens: 30_000 },
  { preset: /^xai/, reservedTools: ["tool_search", "web_search"] },
  { model: /grok-(4\.[3-9]|[5-9])/, contextTokens: 500_000 },

  { preset: /^deepseek/, ...MILLION, reasoningOn: "all" },
  { model: /deepseek-(v[4-9]|flash|pro)/, ...MILLION, reasoningOn: "all" },
  { model: /deepseek-v4-pro/, vision: false },

  { preset: /^kimi/, contextTokens: 262_144 },
  { model: /(kimi-|^)k[3-9]\b/, ...MILLION, reasoningOn: "all" },
  { model: /^k3-256k/, contextTokens: 262_144 },

  { model: /glm-(4\.[67]|5)/, contextTokens: 200_000 },
  { model: /glm-(5\.[2-9]|[6-9])/, ...MILLION },
  { preset: /^(deepseek|kimi|glm)/, noEffort: THINKING_OFF },

  { model: /qwen(3\.[6-9]|[4-9])-(flash|plus|max)/, ...MILLION },
  { preset: /^qwen/, noEffort: { enable_thinking: false } },

  { model: /minimax-m2/, contextTokens: 204_800, vision: false },
  { model: /minimax-m[3-9]/, ...MILLION },
  { api: "openai", model: /minimax|deepseek-r1|qwq|thinking/, omitsThinkTag: true },

  { model: /(mi|mini|magi|dev|code)stral/, answersResults: true },
  { preset: /^mistral/, api: "openai", sdk: "mistral", answersResults: true },

  { preset: /^openrouter/, api: "openai", effortAt: ["reasoning", "effort"] },
  { preset: /^openrouter/, model: /anthropic\//, needsCacheMarks: true },

  // A local server's window is what it was started with, whatever the model could take.
  { preset: /^(ollama|lmstudio|llamacpp)/, contextTokens: 4096 },
  // Ollama's parser would take the tag <tool_call> for the name of the tool, in every call.
  { preset: /^ollama/, truncates: true, reservedTools: ["tool_call"] },
];

/** What providers' errors say, where the status does not tell. */
export const ERROR_TEXTS = {
  overflow:
    /prompt (is )?(too long|longer|exceeds max)|context.(window|length|size)|token count .* exceeds|model token limit|range of input length|maximum (prompt|allowed input) length|reduce the length of the messages|input is too long|request_too_large/i,
  /** The window, as an overflow names it. */
  window:
    /(?:maximum (?:context|prompt) length (?:is|of) |available context size \(|tokens > |tokens allowed \(|model token limit: )([\d,]{4,})/i,
  outputLimit: /max_(completion_|output_|new_)?tokens|maxOutputTokens|max(imum)? output/i,
  images: /(?<![a-z])(image|vision|multimodal|mmproj)/i,
  /** A local server's 500 for a history that the model's chat template does not take. */
  template: /jinja|template|failed to parse tool call/i,
  rateLimit: /rate.?limit|too many requests|per.?min/i,
  overloaded: /overloaded|at capacity|high demand|loading model/i,
  /** The seconds to wait, where no header gives them. */
  retryIn: /(?:retry|try again) in ([\d.]+) ?s/i,
  dailyQuota: /PerDay|per day/,
  noCredit: /insufficient.(quota|balance|credits)|credit balance|billing details/i,
  /** These two are finish reasons that the SDKs do not know. */
  brokenFinish: /error|insufficient_system_resource|abort|malformed/i,
  filteredFinish: /sensitive|safety|content_filter/i,
};

type Named = Pick<ModelSettings, "api" | "preset" | "model">;

const known = new Map<string, Quirks>();

export function quirksOf({ api, preset = "", model }: Named): Quirks {
  const key = `${api} ${preset} ${model}`;
  const applies = (row: Row): boolean =>
    (row.api ?? api) === api &&
    (row.preset?.test(preset) ?? true) &&
    (row.model?.test(model.toLowerCase()) ?? true);
  const quirks: Quirks = known.get(key) ?? Object.assign({}, USUAL, ...TABLE.filter(applies));
  known.set(key, quirks);
  return quirks;
}

/** Enough for long reasoning and its answer. More would only take room from the conversation. */
const ENOUGH_OUTPUT_TOKENS = 64_000;

/** From the configuration, else from the server, else from the table. The server's window is the upper limit. */
export function limitsOf(
  model: Named & Pick<ModelSettings, "configured">,
  reported: Partial<ModelLimits> = {},
): ModelLimits {
  const { configured } = model;
  const usual = quirksOf(model);
  const window = configured.contextTokens ?? reported.contextTokens ?? usual.contextTokens;
  const contextTokens = Math.min(window, reported.contextTokens ?? window);
  const output = configured.maxOutputTokens
    ? Math.min(configured.maxOutputTokens, contextTokens * 0.75)
    : Math.min(reported.maxOutputTokens ?? usual.maxOutputTokens, ENOUGH_OUTPUT_TOKENS, contextTokens / 4);
  const vision = configured.vision ?? reported.vision ?? usual.vision;
  return { contextTokens, maxOutputTokens: Math.floor(output), vision };
}
