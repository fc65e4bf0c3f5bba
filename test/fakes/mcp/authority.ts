import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const HOUR_SECONDS = 3600;

export interface AuthorityOptions {
  /** Off, a refresh keeps its token, and its reply leaves that out. */
  rotates?: boolean;
  /** With one, no other client can register. */
  client?: object;
}

/** A real OAuth server. Its refresh tokens work once, and using one twice revokes the whole sign-in. */
export async function startAuthority({ rotates = true, client }: AuthorityOptions = {}) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const provider = new Provider(url, {
    jwks: { keys: [KEY] },
    cookies: { keys: ["only for tests"] },
    clients: client ? [client] : [],
    scopes: ["openid", "offline_access", "read", "write"],
    rotateRefreshToken: rotates,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: Object.fromEntries(
      ["AccessToken", "RefreshToken", "Grant", "Session", "Interaction"].map((kind) => [kind, HOUR_SECONDS]),
    ),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !client },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ scope: "read write", audience }) },
    },
  });

  const authority = {
    url,
    provider,
    refreshes: 0,
    isDown: false,
    /** Every token that it has given out. */
    issued: [] as string[],
    close: async () => void server.close().closeAllConnections(),

    /** Plays the browser. Gives the address that it is sent back to, and does not go there. */
    async signIn(link: string, account: string): Promise<string> {
      const cookies = new Map<string, string>();
      let address = link;
      while (address.startsWith(`${url}/`)) {
        const headers = { cookie: [...cookies.values()].join("; "), "x-account": account };
        const response = await fetch(address, { headers, redirect: "manual" });
        for (const cookie of response.headers.getSetCookie())
          cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
        if (!response.headers.has("location"))
          throw new Error(`The sign-in stopped: ${await response.text()}`);
        address = new URL(response.headers.get("location"), url).href;
      }
      return address;
    },

    async revokeAll() {
      for (const token of authority.issued) {
        await (await provider.AccessToken.find(token))?.destroy();
        await (await provider.RefreshToken.find(token))?.destroy();
      }
    },
  };

  provider.use(async (context, next) => {
    await next();
    if (context.path !== "/token") return;
    if (context.oidc.params?.grant_type === "refresh_token") {
      authority.refreshes++;
      if (!rotates) delete context.body.refresh_token;
    }
    authority.issued.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
  });

  /** The account "nobody" declines. */
  async function consent(request, response) {
    const accountId = request.headers["x-account"];
    if (accountId === "nobody")
      return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const answer = provider.callback();
  server.on("request", (request, response) => {
    if (authority.isDown) response.writeHead(503).end();
    else void (request.url.startsWith("/interaction/") ? consent : answer)(request, response);
  });
  return authority;
}
