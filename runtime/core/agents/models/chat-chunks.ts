/** Reads a streamed chat completion into the parts that the SDK's models give. */
import {
  convertOpenAICompatibleChatUsage,
  mapOpenAICompatibleFinishReason,
} from "@ai-sdk/openai-compatible/internal";
import type { LanguageModelV3StreamPart as Part } from "@ai-sdk/provider";
import { StreamingToolCallTracker } from "@ai-sdk/provider-utils";
import { createParser } from "eventsource-parser";
import { z } from "zod";
import { messageOf } from "../../errors.ts";

const MAX_EVENT_LENGTH = 16_000_000;

const text = z.string().nullish();
const count = z.number().nullish();

/** Gemini leaves the index out, and signs a call. */
const callDelta = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: text }),
  extra_content: z.object({ google: z.object({ thought_signature: text }).nullish() }).nullish(),
});
type CallDelta = z.infer<typeof callDelta>;

const detail = z.record(z.string(), z.json());
type Detail = z.infer<typeof detail>;

/** Mistral's models give these in place of a text, also behind a router. */
const piece = z.object({ type: z.string(), text, thinking: z.array(z.object({ text })).nullish() });

const deltaSchema = z.object({
  content: z.union([z.string(), z.array(piece)]).nullish(),
  // Some servers send `false`.
  refusal: text.catch(undefined),
  reasoning_content: text,
  reasoning: text,
  reasoning_details: z.array(detail).nullish().catch(undefined),
  tool_calls: z.array(callDelta).nullish(),
});

const chunkSchema = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: text })).nullish(),
  usage: z
    .looseObject({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.looseObject({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

export async function* readChunks(body: AsyncIterable<Uint8Array>): AsyncGenerator<Part> {
  const parts: Part[] = [];
  const completion = new Completion((part) => parts.push(part));
  const decoder = new TextDecoder();
  const events = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onEvent: ({ data }) => data !== "[DONE]" && completion.add(chunkSchema.parse(JSON.parse(data))),
    onError(error) {
      if (error.type === "max-buffer-size-exceeded") throw error;
    },
  });
  try {
    for await (const bytes of body) {
      events.feed(decoder.decode(bytes, { stream: true }));
      yield* parts.splice(0);
    }
    completion.end();
  } catch (error) {
    // With its code, a broken connection would pass for a server that cannot be reached.
    parts.push({ type: "error", error: new Error(messageOf(error)) });
  }
  yield* parts;
}

class Completion {
  private readonly calls: StreamingToolCallTracker<CallDelta>;
  /** By index, what has come of each call before its name. Null once it has one. */
  private readonly unnamed = new Map<number, CallDelta | null>();
  /** OpenRouter wants these back with a tool call. The SDK sends whatever is under `openaiCompatible`. */
  private readonly details: Detail[] = [];
  private usage: z.infer<typeof chunkSchema>["usage"];
  private finishReason: string | undefined;
  private hasRefusal = false;

  constructor(private readonly emit: (part: Part) => void) {
    this.calls = new StreamingToolCallTracker<CallDelta>(
      { enqueue: emit },
      {
        extractMetadata({ extra_content }) {
          const thoughtSignature = extra_content?.google?.thought_signature;
          return thoughtSignature ? { google: { thoughtSignature } } : undefined;
        },
        buildToolCallProviderMetadata: (metadata) => metadata,
      },
    );
  }

  add({ error, choices, usage }: z.infer<typeof chunkSchema>): void {
    if (error) this.emit({ type: "error", error });
    const { delta, finish_reason } = choices?.[0] ?? {};
    this.usage = usage ?? this.usage;
    this.finishReason = finish_reason ?? this.finishReason;
    if (!delta) return;

    const { content, refusal } = delta;
    this.write("reasoning", delta.reasoning_content ?? delta.reasoning);
    for (const { type, text, thinking } of Array.isArray(content)
      ? content
      : [{ type: "text", text: content, thinking: [] }]) {
      if (type === "text") this.write("text", text);
      for (const thought of thinking ?? []) this.write("reasoning", thought.text);
    }
    this.write("text", refusal);
    this.hasRefusal ||= Boolean(refusal);
    for (const fragment of delta.reasoning_details ?? []) addFragment(this.details, fragment);
    for (const call of delta.tool_calls ?? []) this.addCall(call);
  }

  end(): void {
    for (const held of this.unnamed.values()) if (held) this.calls.processDelta(held);
    this.calls.flush();
    const { finishReason: raw, hasRefusal, details } = this;
    this.emit({
      type: "finish",
      finishReason: { unified: mapOpenAICompatibleFinishReason(raw, { hasRefusal }), raw },
      usage: convertOpenAICompatibleChatUsage(this.usage),
      providerMetadata: details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
    });
  }

  private write(kind: "text" | "reasoning", delta: string | null | undefined): void {
    if (delta) this.emit({ type: `${kind}-delta`, id: "0", delta });
  }

  /** The tracker needs a call's name with its first piece, and some servers send it later. */
  private addCall(delta: CallDelta): void {
    const index = delta.index ?? undefined;
    const held = index === undefined ? null : this.unnamed.get(index);
    const whole = held ? joined(held, delta) : delta;
    const isReady = held === null || typeof whole.function.name === "string";
    if (index !== undefined) this.unnamed.set(index, isReady ? null : whole);
    if (isReady) this.calls.processDelta(whole);
  }
}

function joined(first: CallDelta, next: CallDelta): CallDelta {
  return {
    index: first.index,
    id: first.id ?? next.id,
    extra_content: first.extra_content ?? next.extra_content,
    function: {
      ...next.function,
      arguments: (first.function.arguments ?? "") + (next.function.arguments ?? ""),
    },
  };
}

/** A text or a summary streams in pieces, and its signature holds only for the whole. Encrypted ones come whole. */
function addFragment(details: Detail[], fragment: Detail): void {
  const whole = details.findLast(({ type, index }) => type === fragment.type && index === fragment.index);
  if (!whole || fragment.type === "reasoning.encrypted") return void details.push(fragment);
  for (const [key, value] of Object.entries(fragment)) {
    if (key === "text" || key === "summary") whole[key] = `${whole[key] ?? ""}${value ?? ""}`;
    else whole[key] ||= value;
  }
}
