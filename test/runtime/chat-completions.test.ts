// Foyer puts chat completions together from the SDK's parts. It has to agree with the SDK's own model.
import { Readable } from "node:stream";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Answer } from "../../runtime/core/agents/models/answer.ts";
import { chatCompletions } from "../../runtime/core/agents/models/chat-completions.ts";
import { asFetch } from "../../runtime/core/agents/models/transport.ts";

const MODEL = {
  id: "main",
  api: "openai",
  model: "some-model",
  baseUrl: "http://127.0.0.1:1/v1",
  apiKey: "key",
};
const call = { toolCallId: "c", toolName: "look" };
const REQUEST = {
  maxOutputTokens: 100,
  tools: [{ type: "function", name: "look", description: "Look.", inputSchema: { type: "object" } }],
  prompt: [
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "file", mediaType: "image/png", data: new Uint8Array([1, 2]) }] },
    { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
    { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "Seen." } }] },
  ],
};

const some = (model) => fc.record(model, { requiredKeys: [] });
const words = fc.constantFrom("", "a", " 好", "😀\n", null);
const callDelta = fc.record(
  {
    index: fc.constantFrom(0, 1, null),
    id: fc.constantFrom("one", "two", null),
    function: some({
      name: fc.constantFrom("look", "look", "find", "", null),
      arguments: fc.constantFrom("", "{", '"a":1', "}", "{}", null),
    }),
    extra_content: fc.constant({ google: { thought_signature: "signed" } }),
  },
  { requiredKeys: ["function"] },
);
const delta = fc.oneof(
  some({ content: words, reasoning_content: words, reasoning: words }),
  some({ refusal: fc.constantFrom("No.", false, null) }),
  fc.constant({
    content: [
      { type: "thinking", thinking: [{ type: "text", text: "Hm" }] },
      { type: "text", text: "So" },
    ],
  }),
  fc.record({ tool_calls: fc.array(callDelta, { maxLength: 2 }) }),
);
const usage = some({
  prompt_tokens: fc.nat(99),
  completion_tokens: fc.nat(99),
  prompt_tokens_details: fc.constantFrom(null, { cached_tokens: 3, cache_write_tokens: 2 }),
  cost: fc.constant(0.5),
});
const chunks = fc
  .tuple(
    fc.array(delta, { maxLength: 6 }),
    fc.constantFrom("stop", "length", "tool_calls", "content_filter", "odd"),
    usage,
  )
  .map(([deltas, finish_reason, usage]) => [
    ...deltas.map((delta) => ({ choices: [{ delta }] })),
    { choices: [{ finish_reason }] },
    { choices: [], usage },
  ]);

/** What was sent, and what was read from these events when they come in pieces of `size` bytes. */
async function exchange(open, events: object[], size: number) {
  const lines = [": ping", ...events.map((event) => `data: ${JSON.stringify(event)}`), "data: [DONE]", ""];
  const bytes = Buffer.from(lines.join("\r\n\r\n"));
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  let sent: unknown;
  const provider = open(async (url, { headers, body }) => {
    sent = [url, headers.authorization, headers["content-type"], JSON.parse(body)];
    return { status: 200, headers: {}, body: Readable.from(pieces) };
  });
  const answer = new Answer();
  try {
    for await (const part of (await provider.doStream(REQUEST)).stream) answer.add(part);
  } catch {
    return { sent, isBroken: true };
  }
  const { finishReason, usage } = answer.finish;
  // Each makes up an id where a call has none of its own.
  const content = answer
    .message()
    .content.map((part) => ({ ...part, toolCallId: /^(one|two)$/.exec(part.toolCallId)?.[0] }));
  return { sent, content, written: answer.written, finishReason, usage };
}

test("the request, the answer, its calls and its usage are those of the SDK's own model", async () => {
  const ours = (send) => chatCompletions(MODEL, send);
  const theirs = (send) =>
    createOpenAICompatible({
      name: "google",
      baseURL: MODEL.baseUrl,
      apiKey: "key",
      includeUsage: true,
      fetch: asFetch(send),
    }).chatModel(MODEL.model);
  let withCalls = 0;
  await fc.assert(
    fc.asyncProperty(chunks, fc.integer({ min: 40, max: 400 }), async (events, size) => {
      const read = await exchange(ours, events, size);
      expect(read).toEqual(await exchange(theirs, events, size));
      withCalls += Number(read.content?.some(({ type }) => type === "tool-call") ?? false);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(withCalls).toBeGreaterThan(20);
});
