import type {
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import { parseArguments } from "../../tools/registry.ts";
import type { ToolCall } from "../../tools/tool.ts";

export type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;
type Content = AssistantMessage["content"][number];
type Prose = { type: "text" | "reasoning"; text: string; providerOptions?: SharedV3ProviderMetadata };
export type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

/** Puts a streamed answer together, keeping its blocks in order with what the provider attached to them. */
export class Answer {
  text = "";
  readonly calls: ToolCall[] = [];
  finish: Finish | undefined;

  private readonly content: Content[] = [];
  private readonly blocks = new Map<string, Prose>();

  add(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "text-end":
        this.block("text", part);
        break;
      case "text-delta":
        this.block("text", part).text += part.delta;
        this.text += part.delta;
        break;
      case "reasoning-start":
      case "reasoning-end":
        this.block("reasoning", part);
        break;
      case "reasoning-delta":
        this.block("reasoning", part).text += part.delta;
        break;
      case "tool-call":
        this.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
        this.content.push({
          ...callPart(part.toolCallId, part.toolName, part.input),
          providerOptions: part.providerMetadata,
        });
        break;
      case "finish":
        this.finish = part;
        break;
      case "error":
        throw part.error;
    }
  }

  /** The answer as its provider wants it back. Providers refuse a blank text block. */
  message(): AssistantMessage {
    const content = this.content.filter((part) => part.type !== "text" || part.text.trim());
    const extra = this.finish?.providerMetadata?.openaiCompatible;
    return { role: "assistant", content, providerOptions: extra && { openaiCompatible: extra } };
  }

  private block(
    type: Prose["type"],
    part: { id: string; providerMetadata?: SharedV3ProviderMetadata },
  ): Prose {
    const key = `${type} ${part.id}`;
    let block = this.blocks.get(key);
    if (!block) {
      block = { type, text: "" };
      this.blocks.set(key, block);
      this.content.push(block);
    }
    if (part.providerMetadata) block.providerOptions = part.providerMetadata;
    return block;
  }
}

export function callPart(id: string, name: string, json: string): Content {
  return { type: "tool-call", toolCallId: id, toolName: name, input: inputOf(json) };
}

/** Providers refuse a past call whose arguments are no object, so broken ones go back as empty. */
export function inputOf(json: string): object {
  const parsed = parseArguments(json);
  return parsed && typeof parsed === "object" && !Array.isArray(parsed) ? parsed : {};
}
