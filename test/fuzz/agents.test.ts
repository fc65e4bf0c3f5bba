// The lines of JSON that Codex and Claude Code write.
import { tmpdir } from "node:os";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ZodError, z } from "zod";
import { MessageStream } from "../../runtime/core/agents/claude-code/thread.ts";
import { Child } from "../../runtime/core/agents/cli/child.ts";
import { TurnEvents } from "../../runtime/core/agents/codex/thread.ts";
import { damaged, damages } from "./damage.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const pieces = fc.array(textOf(["a", " ", '"', "\\", "{"]), { maxLength: 6 });

const report = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["working", "retrying", "ended"]) }),
  z.object({ type: z.literal("text"), block: z.string(), delta: z.string() }),
  z.object({
    type: z.literal("call"),
    call: z.object({ id: z.string(), name: z.string(), input: z.string() }),
  }),
  z.object({ type: z.literal("answered"), tokens: z.record(z.string(), z.number()), cutOff: z.boolean() }),
  z.object({ type: z.literal("refused"), message: z.string(), statusCode: z.number().optional() }),
]);

const AGENTS = [
  {
    name: "Claude Code",
    reader() {
      const stream = new MessageStream();
      return (event) => stream.read(event);
    },
    eventsOf: (words: string[], input: string[]) => [
      { type: "message_start", message: { usage: { input_tokens: 5, cache_read_input_tokens: 2 } } },
      { type: "content_block_start", content_block: { type: "text" } },
      ...words.map((text) => ({ type: "content_block_delta", index: 0, delta: { text } })),
      { type: "content_block_stop" },
      { type: "content_block_start", content_block: { type: "tool_use", id: "c1", name: "tool" } },
      ...input.map((partial_json) => ({ type: "content_block_delta", index: 1, delta: { partial_json } })),
      { type: "content_block_stop" },
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 3 } },
      { type: "message_stop" },
    ],
  },
  {
    name: "Codex",
    reader() {
      const events = new TurnEvents();
      return (line) => events.read(line?.method, line?.params);
    },
    eventsOf: (words: string[], input: string[]) =>
      [
        ...words.map((delta) => ["item/agentMessage/delta", { itemId: "i1", delta }]),
        ["item/completed", { item: { type: "agentMessage", id: "i1", text: words.join("") } }],
        [
          "rawResponseItem/completed",
          { item: { type: "function_call", call_id: "c1", name: "tool", arguments: input.join("") } },
        ],
        ["rawResponse/completed", { usage: { inputTokens: 7, cachedInputTokens: 2, outputTokens: 3 } }],
        ["error", { willRetry: true }],
        [
          "turn/completed",
          { turn: { status: "failed", error: { message: "No", codexErrorInfo: "badRequest" } } },
        ],
      ].map(([method, params]) => ({ method, params })),
  },
];

test.each(AGENTS)(
  "$name's words and calls come out whole, however they were cut up",
  ({ reader, eventsOf }) => {
    fc.assert(
      fc.property(pieces, pieces, (words, input) => {
        const reports = eventsOf(words, input).map(reader());
        expect(reports.map(({ delta = "" }) => delta).join("")).toBe(words.join(""));
        expect(reports.flatMap(({ call }) => call ?? [])).toEqual([
          { id: "c1", name: "tool", input: input.join("") },
        ]);
      }),
      fuzzing(300),
    );
  },
);

test.each(AGENTS)("a damaged line from $name is refused, or gives a sound report", ({ reader, eventsOf }) => {
  const events = eventsOf(["Hello"], ["{}"]);
  fc.assert(
    fc.property(fc.nat(events.length - 1), damages, (index, damage) => {
      const read = reader();
      for (const event of events.with(index, damaged(events[index], damage))) {
        let result: unknown;
        try {
          result = read(event);
        } catch (error) {
          return void expect(error).toBeInstanceOf(ZodError);
        }
        expect(report.safeParse(result).error).toBeUndefined();
      }
    }),
    fuzzing(2000),
  );
});

test("lines come back from a process as they were, wherever the pipe cuts them", async () => {
  const child = new Child(
    "codex",
    { argv: ["/bin/cat"], cwd: tmpdir(), env: {} },
    { message: ({ id, text }) => child.settle(id, text, undefined), broken() {} },
  );
  onTestFinished(() => child.close());
  const texts = fc
    .tuple(textOf(["a", "字", "😀", "\n"]), fc.nat(10_000))
    .map(([text, count]) => text.repeat(count));
  await fc.assert(
    fc.asyncProperty(fc.array(texts, { maxLength: 4 }), async (sent) => {
      expect(await Promise.all(sent.map((text) => child.request((id) => ({ id, text }))))).toEqual(sent);
    }),
    fuzzing(30),
  );
});
