import type { LanguageModelV3, LanguageModelV3Prompt, SharedV3ProviderOptions } from "@ai-sdk/provider";
import { quirksOf } from "./quirks.ts";
import { type ModelSettings, rootOf } from "./settings.ts";

/** Loads the one SDK that a model needs. The key is always passed, or the SDK would take one from the environment. */
export async function loadProvider(
  settings: ModelSettings,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  const { model, headers } = settings;
  const options = { baseURL: rootOf(settings), apiKey: settings.apiKey ?? "", headers, fetch };

  switch (quirksOf(settings).sdk ?? settings.api) {
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(options).messages(model);
    case "openai-responses":
      return (await import("@ai-sdk/openai")).createOpenAI(options).responses(model);
    case "mistral":
      return (await import("@ai-sdk/mistral")).createMistral(options).chat(model);
    case "openai":
      return (await import("./chat-completions.ts")).chatCompletions(settings, options);
  }
}

export function providerOptions(
  model: ModelSettings,
  prompt: LanguageModelV3Prompt,
): SharedV3ProviderOptions | undefined {
  // The SDK knows a reasoning model by its name, which on Azure is anyone's choice.
  if (model.api === "openai-responses")
    return { openai: { store: false, forceReasoning: model.effort ? true : undefined } };

  // Only with a block to drop, so that a server which refuses the option is asked again without both.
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
