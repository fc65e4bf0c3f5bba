import { Api, type ApiClientOptions, GrammyError, HttpError } from "grammy/web";
import { networkFault } from "../network.ts";
import type { Network } from "../port.ts";
import type { Failure } from "./failures.ts";
import type { TelegramSettings } from "./settings.ts";

/** How long Telegram holds a poll that has nothing to deliver. */
export const POLL_SECONDS = 25;

export interface Client {
  /** For everything that Telegram answers at once. */
  readonly api: Api;
  /** Gives up on a poll that is overdue, which is the only sign of a half-open connection. */
  readonly polls: Api;
  readonly uploads: Api;
  fetchFile(path: string, signal: AbortSignal): Promise<Response>;
  /** The SDK's errors hold the token. Each one goes through here, and only the result may leave. */
  explain(error: unknown): Failure;
}

export function createClient({ token, apiUrl }: TelegramSettings, network: Network): Client {
  const apiRoot = (apiUrl ?? "https://api.telegram.org").replace(/\/+$/, "");
  const fetch = fetchFor(network) as unknown as ApiClientOptions["fetch"];
  const withTimeout = (timeoutSeconds: number): Api => new Api(token, { apiRoot, fetch, timeoutSeconds });

  return {
    api: withTimeout(30),
    polls: withTimeout(POLL_SECONDS + 15),
    uploads: withTimeout(300),
    fetchFile: (path, signal) => network.fetch(`${apiRoot}/file/bot${token}/${path}`, { signal }),
    explain: (error) => explain(error, token),
  };
}

/** grammy reads only a response's JSON, so the lighter client is enough. Uploads are streams, and use `fetch`. */
function fetchFor(network: Network): (url: string, init: RequestInit) => Promise<Pick<Response, "json">> {
  return async (url, init) => {
    if (!network.postJson || typeof init.body !== "string" || !init.signal) return network.fetch(url, init);
    const answer = await network.postJson(url, init.body, init.signal);
    return { json: async () => answer };
  };
}

type SdkSignal = Parameters<Api["getMe"]>[0];

/** grammy's types name a polyfill, although its web build takes the real thing. */
export function sdkSignal(signal: AbortSignal): SdkSignal {
  return signal as unknown as SdkSignal;
}

function explain(error: unknown, token: string): Failure {
  if (error instanceof GrammyError && typeof error.error_code === "number") {
    const { retry_after: seconds, migrate_to_chat_id: movedTo } = error.parameters;
    return {
      kind: "answered",
      status: error.error_code,
      reason: withoutToken(String(error.description), token),
      retryAfterMs: seconds === undefined ? undefined : seconds * 1000,
      movedTo: movedTo?.toString(),
    };
  }

  const cause = error instanceof HttpError ? error.error : error;
  if (cause instanceof SyntaxError || cause instanceof GrammyError) {
    return { kind: "unanswered", reason: "the reply did not come from the Bot API", neverSent: false };
  }
  const { reason, neverSent } = networkFault(cause);
  return { kind: "unanswered", reason: withoutToken(reason, token), neverSent };
}

/** Hides the part after the colon, which reads the same when the token is quoted from a URL. */
function withoutToken(text: string, token: string): string {
  const secret = token.slice(token.indexOf(":") + 1);
  return secret ? text.replaceAll(secret, "[token]") : text;
}
