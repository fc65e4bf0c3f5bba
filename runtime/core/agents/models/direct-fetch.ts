import * as http from "node:http";
import * as https from "node:https";
import { ReadableStream } from "node:stream/web";

/**
 * `fetch` for a model's request: a POST of text to a provider that is reached without a proxy. Node's own takes a
 * tenth of a turn's time for what such a request never needs, and is left whatever is out of the ordinary.
 */
export const directFetch: typeof fetch = async (url, init = {}) => {
  if (typeof url !== "string" || typeof init.body !== "string") return fetch(url, init);

  const answer = await send(url, init.body, init);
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

function send(
  url: string,
  body: string,
  { method, headers, signal }: RequestInit,
): Promise<http.IncomingMessage> {
  const { request } = new URL(url).protocol === "http:" ? http : https;
  const options = {
    method,
    headers: { ...Object.fromEntries(new Headers(headers)), "accept-encoding": "identity" },
    signal: signal ?? undefined,
  };
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body));
}
