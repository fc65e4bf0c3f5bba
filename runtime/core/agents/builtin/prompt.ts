import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import { type AssistantEntry, type Entry, imagesOf } from "../../turns/transcript.ts";
import type { AgentContext } from "../agent.ts";
import { type AssistantMessage, callPart } from "../models/answer.ts";
import { withImages } from "./window.ts";

export interface PromptSource extends Pick<AgentContext, "instructions" | "readImage"> {
  readonly summary: string;
  readonly entries: readonly Entry[];
  /** The model being asked, as `originOf` names it. */
  readonly origin: string;
}

/** In base64 they grow by a third. With a full window of text, a request then stays near 11 MB. */
const MAX_IMAGE_BYTES = 6_000_000;

/** Other providers cache a stable prefix unasked. */
const CACHE_MARK = { anthropic: { cacheControl: { type: "ephemeral" } } };

const NO_ANSWER: AssistantMessage = {
  role: "assistant",
  content: [{ type: "text", text: "(No answer was given at this point.)" }],
};

/** Roles alternate and every call has its result, even around turns that were stopped, failed or parked. */
export async function buildPrompt(source: PromptSource): Promise<LanguageModelV3Prompt> {
  const { instructions, summary, origin } = source;
  const files = await readImages(source);
  const entries = source.entries.map((entry) => withImages(entry, ({ path }) => files.has(path)));
  const imageParts = (entry: Entry): LanguageModelV3FilePart[] =>
    imagesOf(entry).flatMap(({ path }) => files.get(path) ?? []);
  let calls = 0;
  // Nine letters and digits, which is all that Mistral takes, and what every other provider takes too.
  const nextId = (): string => `call${String(++calls).padStart(5, "0")}`;

  const prompt: LanguageModelV3Prompt = [
    { role: "system", content: instructions, providerOptions: CACHE_MARK },
  ];
  for (const [index, entry] of entries.entries()) {
    if (entry.role === "user") {
      if (index > 0 && prompt.at(-1)?.role !== "assistant") prompt.push(NO_ANSWER);
      const recap =
        index === 0 && summary ? `<summary of="the conversation so far">\n${summary}\n</summary>\n` : "";
      prompt.push(userMessage(recap + entry.text, imageParts(entry)));
    } else if (entry.role === "outcome") {
      const opening = prompt.at(-1);
      const text = `\n<tool_result of=${JSON.stringify(entry.tool)}${entry.isError ? " error" : ""}>\n${entry.text}\n</tool_result>`;
      if (opening?.role === "user") opening.content.push({ type: "text", text }, ...imageParts(entry));
    } else if (entry.role === "assistant") {
      const following = entries.slice(index + 1, index + 1 + entry.calls.length);
      prompt.push(...stepMessages(entry, following, origin, nextId));
      // Chat completions take no image in a tool's result, and every API takes one from the user.
      const images = following.flatMap((result) => (result.role === "tool" ? imageParts(result) : []));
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

/** Reads the images by path, newest first, until the request's byte limit is reached. */
async function readImages({
  entries,
  readImage,
}: PromptSource): Promise<Map<string, LanguageModelV3FilePart>> {
  const paths = entries.toReversed().flatMap((entry) => imagesOf(entry).map(({ path }) => path));
  const images = await Promise.all(paths.map(async (path) => ({ path, image: await readImage(path) })));
  const files = new Map<string, LanguageModelV3FilePart>();
  let left = MAX_IMAGE_BYTES;
  for (const { path, image } of images) {
    if (!image || image.bytes.length > left) continue;
    left -= image.bytes.length;
    files.set(path, { type: "file", mediaType: image.mediaType, data: image.bytes.toString("base64") });
  }
  return files;
}

function stepMessages(
  step: AssistantEntry,
  following: readonly Entry[],
  origin: string,
  nextId: () => string,
): LanguageModelV3Message[] {
  const native = step.native?.origin === origin ? (step.native.message as AssistantMessage) : undefined;
  // Another provider's ids may be too long, hold other characters, or come twice.
  const calls = step.calls.map((call) => ({ ...call, sentId: native ? call.id : nextId() }));
  const message: AssistantMessage = native ?? {
    role: "assistant",
    content: [
      ...(step.text.trim() ? [{ type: "text" as const, text: step.text }] : []),
      ...calls.map((call) => callPart(call.sentId, call.name, call.input)),
    ],
  };
  if (step.calls.length === 0) return [message];

  const results = calls.map((call, index) => {
    const result = following[index];
    const answered = result?.role === "tool" && result.callId === call.id;
    const value = answered ? result.text : "The turn was stopped before this call had a result.";
    const type = answered && !result.isError ? ("text" as const) : ("error-text" as const);
    return {
      type: "tool-result" as const,
      toolCallId: call.sentId,
      toolName: call.name,
      output: { type, value },
    };
  });
  return [message, { role: "tool", content: results }];
}
