import { createHash } from "node:crypto";
import type { LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";

/** A conversation as it is handed to a CLI. Roles alternate, and each call has its result. */
export type Line = UserLine | AssistantLine | ResultsLine;

export interface Content {
  readonly text: string;
  /** With `data` in base64. */
  readonly images: readonly { readonly mediaType: string; readonly data: string }[];
}

export interface UserLine extends Content {
  readonly role: "user";
}

export interface AssistantLine {
  readonly role: "assistant";
  readonly text: string;
  readonly calls: readonly { readonly id: string; readonly name: string; readonly input: unknown }[];
}

interface ResultsLine {
  readonly role: "results";
  /** In the order of their calls. */
  readonly results: readonly Result[];
}

export interface Result extends Content {
  readonly callId: string;
  readonly isError: boolean;
}

export function instructionsOf(prompt: LanguageModelV3Prompt): string {
  return prompt.flatMap((message) => (message.role === "system" ? [message.content] : [])).join("\n\n");
}

export function linesOf(prompt: LanguageModelV3Prompt): Line[] {
  return prompt.flatMap((message, index): Line[] => {
    switch (message.role) {
      case "system":
        return [];
      case "user":
        // A user message after tool results only carries their images, which the CLIs accept inside a result.
        return prompt[index - 1]?.role === "tool"
          ? []
          : [{ role: "user", text: textOf(message), images: imagesOf(message) }];
      case "assistant": {
        const calls = message.content
          .filter((part) => part.type === "tool-call")
          .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input }));
        return [{ role: "assistant", text: textOf(message), calls }];
      }
      default: {
        const parts = message.content.filter((part) => part.type === "tool-result");
        const results = parts.map(({ toolCallId, output }, position) => ({
          callId: toolCallId,
          text: "value" in output ? String(output.value) : "",
          isError: output.type === "error-text",
          images: position === parts.length - 1 ? imagesOf(prompt[index + 1]) : [],
        }));
        return [{ role: "results", results }];
      }
    }
  });
}

/** A hash for comparisons, so that no copy of the conversation has to be held. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64");
}

function textOf({ content }: Exclude<LanguageModelV3Message, { role: "system" }>): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

function imagesOf(message: LanguageModelV3Message | undefined): Content["images"] {
  if (message?.role !== "user") return [];
  return message.content
    .filter((part) => part.type === "file")
    .map(({ mediaType, data }) => ({ mediaType, data: String(data) }));
}
