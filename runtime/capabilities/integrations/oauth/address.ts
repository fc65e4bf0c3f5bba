/** The addresses of a sign-in, which are known by their `state` wherever they turn up. */
import { randomBytes } from "node:crypto";

/** What the service sent the browser back with. */
export interface Answer {
  readonly state: string;
  readonly code?: string;
  readonly error?: string;
  readonly issuer?: string;
}

export const RETURN_PATH = "/auth/callback";
export const CLIENT_DOCUMENT_PATH = "/auth/client.json";
/** Always the same, since one's own OAuth app has to name its return address beforehand. */
export const LOOPBACK_PORT = 47_321;

/** Also inside another address, where a service's login page has encoded it. */
const STATE = /foyer[\da-f]{48}/;

export function loopbackReturn(port: number = LOOPBACK_PORT): string {
  return `http://localhost:${port}${RETURN_PATH}`;
}

export function newState(): string {
  return `foyer${randomBytes(24).toString("hex")}`;
}

/** From a final address as it is pasted: amid words, in brackets or backticks, or escaped by a platform. */
export function answerIn(text: string): Answer | undefined {
  if (!STATE.test(text)) return undefined;
  const pieces = text
    .replaceAll("\\", "")
    .replaceAll("&amp;", "&")
    .split(/[^!-~]|[<>()[\]"'`|]/);
  for (const piece of pieces) {
    const query = new URLSearchParams(/\?([^#]*?)[.,]?(?:#|$)/.exec(piece)?.[1]);
    const [state, code, error, issuer] = ["state", "code", "error", "iss"].map(
      (name) => query.get(name) ?? undefined,
    );
    if (state && STATE.test(state) && (code || error)) return { state, code, error, issuer };
  }
  return undefined;
}

/** For whatever is kept of a chat: a card can be quoted, and an address pasted in the wrong place. */
export function withoutSignInAddresses(text: string): string {
  if (!STATE.test(text)) return text;
  return text.replace(/[!-~]+/g, (word) => (STATE.test(word) ? "[a sign-in address]" : word));
}

export function clientMetadata(redirectUris: readonly string[]) {
  return {
    client_name: "Foyer",
    redirect_uris: [...redirectUris],
    application_type: redirectUris.every((uri) => uri.startsWith("https:")) ? "web" : "native",
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
}
