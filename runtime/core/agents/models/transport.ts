import { isObject } from "../../tools/arguments.ts";
import { quirksOf } from "./quirks.ts";
import type { JsonObject, ModelSettings } from "./settings.ts";

type WatchedFetch = (
  url: string | URL | Request,
  init?: RequestInit & { onBytes?(): void },
) => Promise<Response>;

/** Model requests are frequent and simple, so they use a lighter client. Only that one calls `onBytes`. */
export type OpenFetch = (proxy: string | undefined, use?: "model") => Promise<WatchedFetch>;

/** Adds `effort` and `extraBody` to each request, and reports each sign of life: the SDKs drop pings and comments. */
export function modelFetch(
  model: ModelSettings,
  send: WatchedFetch,
  onBytes: (request: AbortSignal) => void,
): typeof fetch {
  const hasExtras = withExtras({}, model) !== undefined;
  return (url, { body, signal, ...init } = {}) => {
    const extended = hasExtras ? JSON.stringify(withExtras(JSON.parse(String(body)), model)) : body;
    return send(url, { ...init, body: extended, signal, onBytes: () => signal && onBytes(signal) });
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
