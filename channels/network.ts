import * as http from "node:http";
import * as https from "node:https";
import { json } from "node:stream/consumers";
import { ReadableStream } from "node:stream/web";
import type { Network } from "./port.ts";

/** Goes through `proxy`, if there is one. */
export async function openNetwork(proxy: string | undefined): Promise<Network> {
  if (!proxy) return { fetch, postJson };

  const [{ ProxyAgent }, { HttpsProxyAgent }] = await Promise.all([
    import("undici"),
    import("https-proxy-agent"),
  ]);
  const dispatcher = new ProxyAgent(proxy);
  return {
    dispatcher,
    agent: new HttpsProxyAgent(proxy),
    // Node's own fetch, because undici's would send a global FormData as "[object FormData]".
    fetch: (url, init) => fetch(url, { ...init, dispatcher } as unknown as RequestInit),
  };
}

/** A `fetch` that calls `onBytes` for an answer's head and for each piece of its body. */
type WatchedFetch = (
  url: string | URL | Request,
  init?: RequestInit & { onBytes?(): void },
) => Promise<Response>;

/** The gateway passes this to the runtime, which may not import from `channels/`. */
export async function openFetch(proxy: string | undefined, use?: "model"): Promise<WatchedFetch> {
  const send = (await openNetwork(proxy)).fetch;
  if (use !== "model") return send;
  return proxy ? watching(send) : directFetch;
}

function watching(send: typeof fetch): WatchedFetch {
  return async (url, init) => {
    const response = await send(url, init);
    return response.body ? watchedResponse(response.body, response, init?.onBytes) : response;
  };
}

function watchedResponse(
  body: AsyncIterable<Uint8Array>,
  head: ResponseInit,
  onBytes?: () => void,
): Response {
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      onBytes?.();
      yield chunk;
    }
  }
  onBytes?.();
  return new Response(ReadableStream.from(watched()), head);
}

/** `fetch` spends most of a small call on setting up web streams. This gives the answer's JSON, whatever its status. */
async function postJson(url: string, body: string, signal: AbortSignal): Promise<unknown> {
  return json(
    await request(url, body, { method: "POST", headers: { "content-type": "application/json" }, signal }),
  );
}

const CODES_BEFORE_ANY_BYTE = new Set([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "ENETUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
]);

/** Why a `fetch` failed, without its URL, and whether the request surely never left. */
export function networkFault(error: unknown): { reason: string; neverSent: boolean } {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  if (!(root instanceof Error)) return { reason: "unknown network error", neverSent: false };

  const code = "code" in root && typeof root.code === "string" ? root.code : undefined;
  const reason = root.message.replace(/https?:\/\/\S+/g, "the server") || code || root.name;
  return { reason, neverSent: code !== undefined && CODES_BEFORE_ANY_BYTE.has(code) };
}

/**
 * `fetch` for a provider that is reached without a proxy, with no body or a text body. Node's own `fetch` takes a tenth
 * of a turn's time, so it is used only for other kinds of request.
 */
export const directFetch: WatchedFetch = async (url, init = {}) => {
  const { body = "" } = init;
  if (typeof url !== "string" || typeof body !== "string") return watching(fetch)(url, init);

  const answer = await request(new URL(url).href, body, {
    method: init.method,
    headers: { ...Object.fromEntries(new Headers(init.headers)), "accept-encoding": "identity" },
    signal: init.signal ?? undefined,
  });
  const { statusCode: status = 0, statusMessage: statusText, rawHeaders } = answer;
  if (status >= 300 && status < 400) {
    answer.destroy();
    return watching(fetch)(url, init);
  }
  const headers = new Headers();
  for (let index = 0; index < rawHeaders.length; index += 2)
    headers.append(rawHeaders[index] ?? "", rawHeaders[index + 1] ?? "");
  return watchedResponse(answer, { status, statusText, headers }, init.onBytes);
};

/** The one client for the requests that every message makes. It follows no redirect. */
function request(url: string, body: string, options: http.RequestOptions): Promise<http.IncomingMessage> {
  const client = url.startsWith("http:") ? http : https;
  return new Promise((resolve, reject) =>
    client.request(url, options, resolve).on("error", reject).end(body),
  );
}
