/** What a provider is sent in place of Foyer's own names and schemas. It holds for the CLIs' requests too. */
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import type { ToolSpec } from "../../tools/tool.ts";
import type { ToolCall } from "../../turns/transcript.ts";
import { quirksOf } from "./quirks.ts";
import type { ModelSettings } from "./settings.ts";

export interface ModelRequest {
  readonly prompt: LanguageModelV3Prompt;
  readonly tools: readonly ToolSpec[];
}

/** What is needed of one of the SDK's language models. */
export interface Provider {
  doStream(
    options: LanguageModelV3CallOptions,
  ): PromiseLike<{ stream: AsyncIterable<LanguageModelV3StreamPart> }>;
}

/** The instructions use the documented tool name, so the name on the wire contains it. */
const PREFIX = "foyer_";

const BEFORE_IMAGES: LanguageModelV3Message = {
  role: "assistant",
  content: [{ type: "text", text: "(Waiting for the images.)" }],
};

export function toWire(model: ModelSettings, { prompt, tools }: ModelRequest): ModelRequest {
  const { reservedTools, answersResults } = quirksOf(model);
  const nameOf = (name: string): string => (reservedTools.includes(name) ? PREFIX + name : name);
  function renamed<Part extends object>(part: Part): Part {
    return "toolName" in part ? { ...part, toolName: nameOf(String(part.toolName)) } : part;
  }
  return {
    tools: tools.map((tool) => ({
      ...tool,
      name: nameOf(tool.name),
      inputSchema: unbounded(tool.inputSchema),
    })),
    prompt: prompt.flatMap((message, index): LanguageModelV3Message[] => {
      if (message.role === "assistant") return [{ ...message, content: message.content.map(renamed) }];
      if (message.role === "tool") return [{ ...message, content: message.content.map(renamed) }];
      return answersResults && prompt[index - 1]?.role === "tool" ? [BEFORE_IMAGES, message] : [message];
    }),
  };
}

export function fromWire(model: ModelSettings, call: ToolCall): ToolCall {
  const name = quirksOf(model).reservedTools.find((reserved) => call.name === PREFIX + reserved);
  return name ? { ...call, name } : call;
}

type Schema = ToolSpec["inputSchema"];
const schemas = new WeakMap<Schema, Schema>();

/**
 * llama.cpp spells a bound out in its grammar, and fails at 2,000. That a text is not empty is not worth its bytes in
 * every request. The tool checks its own arguments anyway.
 */
function unbounded(schema: Schema): Schema {
  const withoutBound = (key: string, value: unknown): unknown =>
    ((key === "maxLength" || key === "maxItems") && typeof value === "number") ||
    (key === "minLength" && value === 1)
      ? undefined
      : value;
  const plain: Schema = schemas.get(schema) ?? JSON.parse(JSON.stringify(schema, withoutBound));
  schemas.set(schema, plain);
  return plain;
}
