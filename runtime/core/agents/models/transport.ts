import { STATUS_CODES } from "node:http";
import { ReadableStream } from "node:stream/web";
import { VERSION } from "../../package.ts";
import { isObject } from "../../tools/arguments.ts";
import { quirksOf } from "./quirks.ts";
import type { JsonObject, ModelSettings } from "./settings.ts";

export type OpenFetch = (proxy: string | undefined) => Promise<typeof fetch>;

export interface HttpAnswer {
  readonly status: number;
  /** Their names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: AsyncIterable<Uint8Array>;
}

/** Model requests are frequent and simple, so they use a lighter client than `fetch`. */
export type Send = (
  url: string,
  init: {
    readonly method?: string;
    readonly headers: Readonly<Record<string, string>>;
    readonly body?: string;
    readonly signal?: AbortSignal;
    readonly redirect?: "error";
  },
) => Promise<HttpAnswer>;

export type OpenSend = (proxy: string | undefined) => Promise<Send>;

/** Adds `effort` and `extraBody` to each request, and reports each sign of life, even a ping or a comment. */
export function modelSend(model: ModelSettings, send: Send, onBytes: (request: AbortSignal) => void): Send {
  const hasExtras = withExtras({}, model) !== undefined;
  return async (url, { body, signal, ...init }) => {
    const extended = hasExtras ? JSON.stringify(withExtras(JSON.parse(String(body)), model)) : body;
    const answer = await send(url, { ...init, body: extended, signal });
    if (!signal) return answer;

    async function* watched(request: AbortSignal): AsyncGenerator<Uint8Array> {
      for await (const chunk of answer.body) {
        onBytes(request);
        yield chunk;
      }
    }
    onBytes(signal);
    return { ...answer, body: watched(signal) };
  };
}

/** For the SDKs, which post a text to an address. */
export function asFetch(send: Send): typeof fetch {
  return async (url, init = {}) => {
    const { body, ...head } = await send(String(url), {
      method: init.method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: String(init.body),
      signal: init.signal ?? undefined,
    });
    return new Response(ReadableStream.from(body), { ...head, statusText: STATUS_CODES[head.status] });
  };
}

/** Foyer's headers, and the model's own in their place where they have the same name. */
export function headersOf(
  model: ModelSettings,
  usual: Readonly<Record<string, string>>,
): Record<string, string> {
  const all = Object.entries({ "user-agent": `foyer/${VERSION}`, ...usual, ...model.headers });
  return Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value]));
}

/** A request's body with `effort` and `extraBody` in it. Undefined for a model that has neither. */
export function withExtras(body: unknown, model: ModelSettings): unknown {
  const extras = [effortBody(model), model.extraBody].filter((extra) => extra !== undefined);
  return extras.length > 0 ? extras.reduce(merged, body) : undefined;
}

function effortBody(model: ModelSettings): JsonObject | undefined {
  const { effortAt, noEffort } = quirksOf(model);
  if (!model.effort) return undefined;
  if (model.effort === "none" && noEffort) return noEffort;
  return effortAt.reduceRight<unknown>((inner, key) => ({ [key]: inner }), model.effort) as JsonObject;
}

/** As in a JSON merge patch: objects are merged, a null removes its key, and anything else replaces. */
function merged(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch ?? undefined;
  const base = isObject(target) ? target : {};
  const changed = Object.entries(patch).map(([key, value]) => [key, merged(base[key], value)]);
  return { ...base, ...Object.fromEntries(changed) };
}
