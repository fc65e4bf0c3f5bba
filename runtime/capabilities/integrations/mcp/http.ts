import { Refusal } from "../../../core/errors.ts";
import { type Fetch, metered, reasonOf } from "../network.ts";
import { Unauthorised } from "../oauth/types.ts";
import type { Endpoint } from "../settings.ts";
import { type SessionLifetime, SessionLost } from "./lifetime.ts";

/** Undefined when nobody has signed in. `refused` is a token that the server has just turned away. */
export type TokenSource = (refused?: string) => Promise<string | undefined>;

/** What the SDK's transports send through: it adds the credentials, renews them, and bounds what comes back. */
export function serverFetch(
  endpoint: Endpoint,
  fetch: Fetch,
  tokens: TokenSource,
  watch: SessionLifetime,
): Fetch {
  function send(url: string | URL, init: RequestInit, token: string | undefined): Promise<Response> {
    const headers = new Headers(init.headers);
    for (const [name, value] of Object.entries(endpoint.headers)) headers.set(name, value);
    if (token) headers.set("authorization", `Bearer ${token}`);
    return fetch(url, { ...init, headers, redirect: "manual" }).catch((error: unknown) => {
      throw new Refusal(`It cannot be reached (${reasonOf(error)}).`);
    });
  }

  return async (url, init = {}) => {
    if (new URL(url).origin !== new URL(endpoint.url).origin)
      throw new Refusal("It points to another address, where its credentials may not go. Check its `url`.");

    const token = await tokens();
    let response = await send(url, init, token);
    if (response.status === 401 && token) {
      await response.body?.cancel();
      const renewed = await tokens(token).catch((error: unknown) => {
        throw error instanceof Unauthorised ? new Unauthorised(response) : error;
      });
      response = await send(url, init, renewed);
    }

    const refusal = refusalIn(response, new Headers(init.headers).has("mcp-session-id"));
    if (refusal) {
      await response.body?.cancel();
      throw refusal;
    }
    // Without this, a call whose answer breaks off would wait out its whole time.
    const onBreak = (error: unknown): void => {
      if (init.method === "POST") watch.end(new Refusal(`Its answer broke off (${reasonOf(error)}).`));
    };
    return metered(response, (bytes) => watch.count(bytes), onBreak);
  };
}

function refusalIn(response: Response, isInSession: boolean): Error | undefined {
  const { status, headers } = response;
  const lacksScope = status === 403 && headers.get("www-authenticate")?.includes("insufficient_scope");
  if (status === 401 || lacksScope) return new Unauthorised(response);
  // The protocol says 404, and many servers say 400.
  if (isInSession && (status === 404 || status === 400))
    return new SessionLost(`It answered with HTTP ${status}.`);
  return undefined;
}
