import * as http from "node:http";
import * as https from "node:https";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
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

/** The gateway passes this and `openSend` to the runtime, which may not import from `channels/`. */
export async function openFetch(proxy: string | undefined): Promise<typeof fetch> {
  return (await openNetwork(proxy)).fetch;
}

/** Like `fetch`, but without web streams, which take a tenth of a turn's time. */
type Send = (
  url: string,
  init: {
    readonly method?: string;
    readonly headers: Readonly<Record<string, string>>;
    readonly body?: string;
    readonly signal?: AbortSignal;
    readonly redirect?: "error";
  },
) => Promise<{ status: number; headers: Record<string, string>; body: AsyncIterable<Uint8Array> }>;

/** For the requests to a model. */
export async function openSend(proxy: string | undefined): Promise<Send> {
  return proxy ? sendBy(await openFetch(proxy)) : sendDirectly;
}

export function sendBy(fetcher: typeof fetch): Send {
  return async (url, init) => {
    const { status, headers, body } = await fetcher(url, init);
    return { status, headers: Object.fromEntries(headers), body: body ?? Readable.from([]) };
  };
}

const sendDirectly: Send = async (url, init) => {
  const { method, headers, body = "", signal } = init;
  const options = { method, headers: { ...headers, "accept-encoding": "identity" }, signal };
  const answer = await request(new URL(url).href, body, options);
  const { statusCode: status = 0 } = answer;
  if (status >= 300 && status < 400) {
    answer.destroy();
    return sendBy(fetch)(url, init);
  }
  const named = Object.entries(answer.headers).map(([name, value]) => [name, String(value)]);
  return { status, headers: Object.fromEntries(named), body: answer };
};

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

/** The one client for the requests that every message makes. It follows no redirect. */
function request(url: string, body: string, options: http.RequestOptions): Promise<http.IncomingMessage> {
  const client = url.startsWith("http:") ? http : https;
  return new Promise((resolve, reject) =>
    client.request(url, options, resolve).on("error", reject).end(body),
  );
}
