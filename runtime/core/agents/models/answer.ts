import type {
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import { parseArguments } from "../../tools/registry.ts";
import type { ToolCall } from "../../turns/transcript.ts";

export type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;
type Content = AssistantMessage["content"][number];
type Block = { type: "text" | "reasoning"; text: string; providerOptions?: SharedV3ProviderMetadata };
export type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

/** Puts a streamed answer together, keeping its blocks in order with what the provider attached to them. */
export class Answer {
  /** All that it wrote, reasoning and arguments included. */
  written = "";
  readonly calls: ToolCall[] = [];
  /** Whether it began a call, finished or not. */
  hasCalls = false;
  finish: Finish | undefined;

  private readonly prose = new Prose();
  private readonly content: Content[] = [];
  private readonly blocks = new Map<string, Block>();

  /** What is meant for the chat. */
  get text(): string {
    return this.prose.text;
  }

  /** Whether its reasoning is known to be over. */
  get hasThought(): boolean {
    return this.prose.hasThought;
  }

  /** Whether its content began with reasoning that had no opening tag. */
  get omittedThinkTag(): boolean {
    return this.prose.omittedTag;
  }

  add(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "text-end":
        this.block("text", part);
        break;
      case "text-delta":
        this.block("text", part).text += part.delta;
        this.prose.add(part.delta);
        this.written += part.delta;
        break;
      case "reasoning-start":
      case "reasoning-end":
        this.block("reasoning", part);
        break;
      case "reasoning-delta":
        this.block("reasoning", part).text += part.delta;
        this.prose.hasThought = true;
        this.written += part.delta;
        break;
      case "tool-input-start":
        this.hasCalls = true;
        break;
      case "tool-input-delta":
        this.written += part.delta;
        break;
      case "tool-call":
        this.hasCalls = true;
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
    type: Block["type"],
    part: { id: string; providerMetadata?: SharedV3ProviderMetadata },
  ): Block {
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

const OPENING_TAG = "<think>";
const CLOSING_TAG = "</think>";

/** An answer's content, less the reasoning that some models put at its start. A tag may be split over chunks. */
class Prose {
  hasThought = false;
  private all = "";
  private start = 0;
  /** Undefined while its first characters could still become the tag. */
  private isOpened: boolean | undefined;

  get text(): string {
    if (this.start > 0) return this.all.slice(this.start).trimStart();
    return this.isOpened === false ? this.all : "";
  }

  get omittedTag(): boolean {
    return this.start > 0 && !this.isOpened;
  }

  add(delta: string): void {
    this.all += delta;
    if (this.isOpened === undefined) {
      const head = this.all.trimStart().slice(0, OPENING_TAG.length);
      if (head === OPENING_TAG || !OPENING_TAG.startsWith(head)) this.isOpened = head === OPENING_TAG;
    }
    const mayClose = this.start === 0 && (this.isOpened || !this.hasThought) && delta.includes(">");
    const at = mayClose
      ? this.all.indexOf(CLOSING_TAG, this.all.length - delta.length - CLOSING_TAG.length)
      : -1;
    if (at === -1 || !(this.isOpened || endsReasoning(this.all.slice(0, at)))) return;
    this.start = at + CLOSING_TAG.length;
    this.hasThought = true;
  }
}

/** A chat template may write the opening tag itself. A closing tag inside code or a sentence is ordinary text. */
function endsReasoning(before: string): boolean {
  const isInCode = before.split("```").length % 2 === 0;
  return !isInCode && !before.includes(OPENING_TAG) && !/[ `"'“(]$/.test(before);
}

export function callPart(id: string, name: string, json: string): Content {
  return { type: "tool-call", toolCallId: id, toolName: name, input: inputOf(json) };
}

/** Providers refuse a past call whose arguments are no object, so broken ones go back as empty. */
export function inputOf(json: string): object {
  const parsed = parseArguments(json);
  return parsed && typeof parsed === "object" && !Array.isArray(parsed) ? parsed : {};
}
