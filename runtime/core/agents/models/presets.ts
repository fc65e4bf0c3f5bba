import type { ModelApi } from "./settings.ts";

/** Where a provider is, and what it speaks. How it differs from the others is in `quirks.ts`. */
export interface Preset {
  readonly title: string;
  readonly api: ModelApi;
  /** Undefined where each customer has an address of their own. */
  readonly baseUrl: string | undefined;
  readonly needsKey: boolean;
}

function hosted(title: string, baseUrl: string | undefined, api: ModelApi = "openai"): Preset {
  return { title, api, baseUrl, needsKey: true };
}

function local(title: string, baseUrl: string): Preset {
  return { title, api: "openai", baseUrl, needsKey: false };
}

export const PRESETS: Readonly<Record<string, Preset>> = {
  openai: hosted("OpenAI", "https://api.openai.com/v1", "openai-responses"),
  anthropic: hosted("Anthropic", "https://api.anthropic.com", "anthropic"),
  openrouter: hosted("OpenRouter", "https://openrouter.ai/api/v1"),
  gemini: hosted("Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
  xai: hosted("xAI", "https://api.x.ai/v1"),
  mistral: hosted("Mistral", "https://api.mistral.ai/v1"),
  azure: hosted("Azure OpenAI", undefined, "openai-responses"),
  deepseek: hosted("DeepSeek", "https://api.deepseek.com"),
  kimi: hosted("Kimi", "https://api.moonshot.ai/v1"),
  "kimi-cn": hosted("Kimi (China)", "https://api.moonshot.cn/v1"),
  "kimi-coding": hosted("Kimi coding plan", "https://api.kimi.com/coding", "anthropic"),
  glm: hosted("GLM", "https://api.z.ai/api/paas/v4"),
  "glm-cn": hosted("GLM (China)", "https://open.bigmodel.cn/api/paas/v4"),
  "glm-coding": hosted("GLM coding plan", "https://api.z.ai/api/coding/paas/v4"),
  "glm-coding-cn": hosted("GLM coding plan (China)", "https://open.bigmodel.cn/api/coding/paas/v4"),
  qwen: hosted("Qwen", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
  "qwen-cn": hosted("Qwen (China)", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
  minimax: hosted("MiniMax", "https://api.minimax.io/anthropic", "anthropic"),
  "minimax-cn": hosted("MiniMax (China)", "https://api.minimaxi.com/anthropic", "anthropic"),
  ollama: local("Ollama", "http://localhost:11434/v1"),
  lmstudio: local("LM Studio", "http://localhost:1234/v1"),
  llamacpp: local("llama.cpp", "http://127.0.0.1:9931/v1"),
};

/** The hosted provider that an address belongs to. */
export function presetAt(address: string): string | undefined {
  const { host } = new URL(address);
  const isThere = ({ baseUrl, needsKey }: Preset): boolean =>
    needsKey && baseUrl !== undefined && new URL(baseUrl).host === host;
  return Object.entries(PRESETS).find(([, preset]) => isThere(preset))?.[0];
}
