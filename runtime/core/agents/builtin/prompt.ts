import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import { type AssistantEntry, type Entry, imagesOf } from "../../turns/transcript.ts";
import type { ImageContent } from "../agent.ts";
import { type AssistantMessage, callPart } from "../models/answer.ts";

export interface PromptSource {
  readonly instructions: string;
  readonly summary: string;
  readonly entries: readonly Entry[];
  /** Of the model that is asked. */
  readonly origin: string;
  readonly images: ReadonlyMap<string, ImageContent | undefined>;
}

/** Other providers cache a stable prefix unasked. */
const CACHE_MARK = { anthropic: { cacheControl: { type: "ephemeral" } } };

const NO_ANSWER: AssistantMessage = {
  role: "assistant",
  content: [{ type: "text", text: "(No answer was given at this point.)" }],
};

/** Roles alternate and every call has its result, even around turns that were stopped, failed or parked. */
export function buildPrompt({
  instructions,
  summary,
  entries,
  origin,
  images: contents,
}: PromptSource): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = [
    { role: "system", content: instructions, providerOptions: CACHE_MARK },
  ];

  for (const [index, entry] of entries.entries()) {
    if (entry.role === "user") {
      if (index > 0 && prompt.at(-1)?.role !== "assistant") prompt.push(NO_ANSWER);
      const recap =
        index === 0 && summary ? `<summary of="the conversation so far">\n${summary}\n</summary>\n` : "";
      prompt.push(userMessage(recap + entry.text, imageParts(entry, contents)));
    } else if (entry.role === "outcome") {
      const opening = prompt.at(-1);
      const text = `\n<tool_result of=${JSON.stringify(entry.tool)}${entry.isError ? " error" : ""}>\n${entry.text}\n</tool_result>`;
      if (opening?.role === "user")
        opening.content.push({ type: "text", text }, ...imageParts(entry, contents));
    } else if (entry.role === "assistant") {
      const following = entries.slice(index + 1, index + 1 + entry.calls.length);
      prompt.push(...stepMessages(entry, following, origin));
      // Chat completions take no image in a tool's result, and every API takes one from the user.
      const images = following.flatMap((result) =>
        result.role === "tool" ? imageParts(result, contents) : [],
      );
      if (images.length > 0)
        prompt.push(userMessage("[The images that came with those tool results.]", images));
    }
  }

  const newest = prompt.at(-1);
  if (newest) newest.providerOptions = CACHE_MARK;
  return prompt;
}

function userMessage(text: string, images: readonly LanguageModelV3FilePart[]): LanguageModelV3Message {
  return { role: "user", content: [{ type: "text", text }, ...images] };
}

function imageParts(entry: Entry, contents: PromptSource["images"]): LanguageModelV3FilePart[] {
  return imagesOf(entry).flatMap(({ path }) => {
    const image = contents.get(path);
    return image
      ? [{ type: "file" as const, mediaType: image.mediaType, data: image.bytes.toString("base64") }]
      : [];
  });
}

function stepMessages(
  step: AssistantEntry,
  following: readonly Entry[],
  origin: string,
): LanguageModelV3Message[] {
  const native = step.native?.origin === origin ? (step.native.message as AssistantMessage) : undefined;
  // One provider's call ids can hold characters that another refuses.
  const idOf = (id: string): string => (native ? id : id.replace(/[^\w-]/g, "_"));
  const message: AssistantMessage = native ?? {
    role: "assistant",
    content: [
      ...(step.text.trim() ? [{ type: "text" as const, text: step.text }] : []),
      ...step.calls.map((call) => callPart(idOf(call.id), call.name, call.input)),
    ],
  };
  if (step.calls.length === 0) return [message];

  const results = step.calls.map((call, index) => {
    const result = following[index];
    const answered = result?.role === "tool" && result.callId === call.id;
    const value = answered ? result.text : "The turn was stopped before this call had a result.";
    const type = answered && !result.isError ? ("text" as const) : ("error-text" as const);
    return {
      type: "tool-result" as const,
      toolCallId: idOf(call.id),
      toolName: call.name,
      output: { type, value },
    };
  });
  return [message, { role: "tool", content: results }];
}
