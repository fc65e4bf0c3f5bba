import * as http from "node:http";
import * as https from "node:https";
import { json } from "node:stream/consumers";
import type { Network } from "./port.ts";

/** The way out through `proxy`, or the direct way when there is none. */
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

/** `fetch` spends most of a small call on setting up web streams. This gives the answer's JSON, whatever its status. */
function postJson(url: string, body: string, signal: AbortSignal): Promise<unknown> {
  const { request } = url.startsWith("http:") ? http : https;
  const options = { method: "POST", headers: { "content-type": "application/json" }, signal };
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(json(response)))
      .on("error", reject)
      .end(body);
  });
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
