/** How a request reaches a model's provider, beneath the SDKs. */
import * as http from "node:http";
import * as https from "node:https";
import { ReadableStream } from "node:stream/web";
import { isObject } from "../../tools/arguments.ts";
import { quirksOf } from "./quirks.ts";
import type { JsonObject, ModelSettings } from "./settings.ts";

export type OpenFetch = (proxy: string | undefined) => Promise<typeof fetch>;

export async function fetchFor({ proxy }: ModelSettings, openFetch: OpenFetch): Promise<typeof fetch> {
  return proxy ? openFetch(proxy) : directFetch;
}

/** Adds `effort` and `extraBody` to each request, and reports each sign of life: the SDKs drop pings and comments. */
export function modelFetch(
  model: ModelSettings,
  send: typeof fetch,
  onBytes: (request: AbortSignal) => void,
): typeof fetch {
  const hasExtras = withExtras({}, model) !== undefined;
  return async (url, { body, signal, ...init } = {}) => {
    const extended = hasExtras ? JSON.stringify(withExtras(JSON.parse(String(body)), model)) : body;
    const response = await send(url, { ...init, body: extended, signal });
    if (!response.body || !signal) return response;

    async function* watched(chunks: AsyncIterable<Uint8Array>, request: AbortSignal) {
      for await (const chunk of chunks) {
        onBytes(request);
        yield chunk;
      }
    }
    onBytes(signal);
    return new Response(ReadableStream.from(watched(response.body, signal)), response);
  };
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

/**
 * `fetch` for a provider that is reached without a proxy, with no body or one of text. Node's own takes a tenth of
 * a turn's time for what such a request never needs, and is left whatever is out of the ordinary.
 */
export const directFetch: typeof fetch = async (url, init = {}) => {
  const { body = "" } = init;
  if (typeof url !== "string" || typeof body !== "string") return fetch(url, init);

  const answer = await request(url, body, init);
  const { statusCode: status = 0, statusMessage: statusText, rawHeaders } = answer;
  if (status >= 300 && status < 400) {
    answer.destroy();
    return fetch(url, init);
  }
  const headers = new Headers();
  for (let index = 0; index < rawHeaders.length; index += 2)
    headers.append(rawHeaders[index] ?? "", rawHeaders[index + 1] ?? "");
  return new Response(ReadableStream.from(answer), { status, statusText, headers });
};

function request(
  url: string,
  body: string,
  { method, headers, signal }: RequestInit,
): Promise<http.IncomingMessage> {
  const client = new URL(url).protocol === "http:" ? http : https;
  const options = {
    method,
    headers: { ...Object.fromEntries(new Headers(headers)), "accept-encoding": "identity" },
    signal: signal ?? undefined,
  };
  return new Promise((resolve, reject) =>
    client.request(url, options, resolve).on("error", reject).end(body),
  );
}
