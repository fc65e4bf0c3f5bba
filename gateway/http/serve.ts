/** One call of a route: its input read, and its answer sent in the form that was asked for. */
import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Clock } from "../../runtime/core/clock.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { Language } from "../../runtime/core/language/phrase.ts";
import { EventStream } from "./event-stream.ts";
import type { Failure } from "./failures.ts";
import { BadFields } from "./failures.ts";
import { MEDIA_TYPES } from "./openapi.ts";
import { hasBody, type RequestContext, type Route } from "./route.ts";

export interface Serving extends Omit<RequestContext, "emit"> {
  readonly clock: Clock;
  explain(error: unknown): Failure;
}

export async function serve(
  route: Route,
  request: FastifyRequest,
  reply: FastifyReply,
  { clock, explain, ...call }: Serving,
): Promise<void> {
  const input = inputOf(route, request);
  const wantsStream = input.stream === true || request.headers.accept?.includes("text/event-stream");
  if (!route.events || !wantsStream) {
    const output = await route.handle(input, { ...call, emit: () => {} });
    if (!route.answersWith) return reply.send(output);
    reply.type(MEDIA_TYPES[route.answersWith]);
    if (route.answersWith === "bytes") return reply.header("content-disposition", "attachment").send(output);
    return reply.send(Readable.from(linesOf(output as Iterable<unknown>)));
  }

  const stream = new EventStream(reply, clock);
  try {
    const output = await route.handle(input, {
      ...call,
      emit: (event) => stream.send(event),
      drained: () => stream.drained(call.signal),
    });
    stream.end({ type: "result", result: output });
  } catch (error) {
    if (!stream.isOpen) throw error;
    stream.end({ type: "error", error: explain(error).error });
  }
}

export function languageOf({ headers }: FastifyRequest): Language {
  return /^zh/i.test(headers["accept-language"] ?? "") ? "zh" : "en";
}

export function parseInput<Input>(schema: z.ZodType<Input>, fields: unknown): Input {
  const { data, error } = schema.safeParse(fields);
  if (!error) return data;
  throw new BadFields(Object.fromEntries(error.issues.map(({ path, message }) => [path.join("."), message])));
}

function inputOf(route: Route, request: FastifyRequest): Record<string, unknown> {
  const fields = z.looseObject({}).safeParse(hasBody(route) ? (request.body ?? {}) : request.query);
  if (!fields.success)
    throw new Refusal("The body must be a JSON object, sent as `Content-Type: application/json`.");
  return parseInput(route.input, { ...fields.data, ...(request.params as object) });
}

function* linesOf(items: Iterable<unknown>): Generator<string> {
  for (const item of items) yield `${JSON.stringify(item)}\n`;
}
