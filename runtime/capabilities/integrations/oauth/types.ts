import type { AuthorizationServerMetadata } from "@modelcontextprotocol/sdk/shared/auth.js";

export interface OAuthClient {
  readonly client_id: string;
  readonly client_secret?: string;
  readonly token_endpoint_auth_method?: string;
}

/** Where tokens come from, and for what. It is fixed when a sign-in starts, so no later discovery can redirect them. */
export interface Authority {
  readonly url: string;
  readonly metadata: AuthorizationServerMetadata | undefined;
  readonly client: OAuthClient;
  readonly resource: string | undefined;
  /** What was asked for. */
  readonly scopes: readonly string[];
}

/** A sign-in that has been started. */
export interface Attempt extends Authority {
  readonly link: string;
  readonly redirectUri: string;
  readonly verifier: string;
}

export interface Credentials extends Authority {
  readonly accessToken: string;
  readonly refreshToken: string | undefined;
  /** A little before the access token expires. */
  readonly renewAt: number | undefined;
}

/** A server refused a request that needs a sign-in, or more scopes. The request had no effect. */
export class Unauthorised extends Error {
  /** Set when the account is accepted, and lacks these. */
  readonly lacking: readonly string[] | undefined;
  readonly scopes: readonly string[];
  readonly metadataUrl: string | undefined;
  /** False where Foyer knew without asking the server. */
  readonly hasChallenge: boolean;

  constructor(response?: Response) {
    super("It wants a sign-in.");
    const challenge = response?.headers.get("www-authenticate") ?? "";
    const field = (name: string): string | undefined =>
      new RegExp(`\\b${name}=(?:"([^"]*)"|([^\\s,]+))`).exec(challenge)?.slice(1).find(Boolean);
    this.scopes = field("scope")?.split(" ").filter(Boolean) ?? [];
    this.lacking = response?.status === 403 ? this.scopes : undefined;
    this.metadataUrl = field("resource_metadata");
    this.hasChallenge = response !== undefined;
  }
}
