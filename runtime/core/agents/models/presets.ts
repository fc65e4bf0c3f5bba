import type { ModelApi } from "./settings.ts";

export interface Preset {
  readonly title: string;
  readonly api: ModelApi;
  readonly baseUrl: string;
  /** A window that the provider's current models all have. */
  readonly contextTokens: number;
  readonly needsKey: boolean;
}

function hosted(title: string, baseUrl: string, api: ModelApi = "openai", contextTokens = 128_000): Preset {
  return { title, api, baseUrl, contextTokens, needsKey: true };
}

/** Local servers start with a small window, and some drop what exceeds it without a word. */
function local(title: string, baseUrl: string): Preset {
  return { title, api: "openai", baseUrl, contextTokens: 4096, needsKey: false };
}

export const PRESETS: Readonly<Record<string, Preset>> = {
  openai: hosted("OpenAI", "https://api.openai.com/v1", "openai-responses"),
  anthropic: hosted("Anthropic", "https://api.anthropic.com", "anthropic", 200_000),
  openrouter: hosted("OpenRouter", "https://openrouter.ai/api/v1"),
  gemini: hosted("Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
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
  ollama: local("Ollama", "http://localhost:11434/v1"),
  lmstudio: local("LM Studio", "http://localhost:1234/v1"),
  llamacpp: local("llama.cpp", "http://127.0.0.1:9931/v1"),
};
