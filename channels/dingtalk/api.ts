import { z } from "zod";
import type { Identity, Network } from "../port.ts";
import { beforeSending, isStaleToken, toChannelError } from "./failures.ts";
import { request } from "./http.ts";
import type { DingTalkSettings } from "./settings.ts";

const RENEW_EARLY_MS = 5 * 60_000;

const tokenSchema = z.object({ accessToken: z.string().min(1), expireIn: z.number().catch(7200) });
const uploadSchema = z.object({ media_id: z.string().min(1) });

export type Route = `${"POST" | "PUT"} /${string}`;

/** The calls that need an access token. Each rejects with a `Failure`. */
export class Api {
  readonly hosts: Hosts;
  readonly robotCode: string;
  #token: { readonly value: string; readonly renewAt: number } | undefined;

  constructor(
    readonly settings: DingTalkSettings,
    readonly network: Network,
  ) {
    this.hosts = hostsFor(settings.apiUrl);
    this.robotCode = settings.robotCode ?? settings.clientId;
  }

  /** Tries the credentials. Rejects with a `ChannelError`. */
  async check(signal: AbortSignal): Promise<Identity> {
    await this.#currentToken(signal).catch((error: unknown) => {
      throw toChannelError(error);
    });
    // DingTalk tells a robot neither its name nor its permissions.
    return { id: this.settings.clientId, name: this.settings.clientId, warnings: [] };
  }

  call<Answer>(route: Route, body: object, answer: z.ZodType<Answer>, signal?: AbortSignal): Promise<Answer> {
    const method = route.startsWith("PUT") ? "PUT" : "POST";
    const url = this.hosts.api + route.slice(route.indexOf("/"));
    return this.#withToken(signal, (token) => {
      const headers = { "x-acs-dingtalk-access-token": token };
      return request(this.network, { url, method, headers, body, answer, secrets: [token], signal });
    });
  }

  /** Gives the media id. */
  async upload(type: "image" | "file", name: string, content: Uint8Array): Promise<string> {
    const body = new FormData();
    body.set("media", new Blob([content]), name);
    const uploaded = await this.#withToken(undefined, (token) => {
      const url = `${this.hosts.oldApi}/media/upload?${new URLSearchParams({ access_token: token, type })}`;
      return request(this.network, { url, body, answer: uploadSchema, secrets: [token] });
    }).catch(beforeSending);
    return uploaded.media_id;
  }

  async #withToken<Result>(
    signal: AbortSignal | undefined,
    use: (token: string) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await use(await this.#currentToken(signal).catch(beforeSending));
    } catch (error) {
      if (isStaleToken(error)) this.#token = undefined;
      throw error;
    }
  }

  /** DingTalk hands out the same token while it lasts, so two requests at once do no harm. */
  async #currentToken(signal: AbortSignal | undefined): Promise<string> {
    if (this.#token && this.#token.renewAt > Date.now()) return this.#token.value;

    const { clientId, clientSecret } = this.settings;
    const { accessToken, expireIn } = await request(this.network, {
      url: `${this.hosts.api}/v1.0/oauth2/accessToken`,
      body: { appKey: clientId, appSecret: clientSecret },
      answer: tokenSchema,
      secrets: [clientSecret],
      signal,
    });
    this.#token = { value: accessToken, renewAt: Date.now() + expireIn * 1000 - RENEW_EARLY_MS };
    return accessToken;
  }
}

const API = "https://api.dingtalk.com";
const OLD_API = "https://oapi.dingtalk.com";

/** Where DingTalk is. Each method judges an address that DingTalk named, and gives the one to use, if any. */
export interface Hosts {
  readonly api: string;
  /** Uploads and session webhooks live on an older host. */
  readonly oldApi: string;
  webhook(named: string): URL | undefined;
  socket(named: string): URL | undefined;
  download(named: string): URL | undefined;
}

export function hostsFor(apiUrl: string | undefined): Hosts {
  const api = (apiUrl ?? API).replace(/\/+$/, "");
  if (api === API) return VENDOR;

  const sameHost = (named: string): URL | undefined => judged(named, (url) => url.host === new URL(api).host);
  return { api, oldApi: api, webhook: sameHost, socket: sameHost, download: sameHost };
}

const VENDOR: Hosts = {
  api: API,
  oldApi: OLD_API,
  webhook: (named) => judged(named, (url) => url.origin === OLD_API),
  socket: (named) =>
    judged(named, (url) => url.protocol === "wss:" && url.hostname.endsWith(".dingtalk.com")),
  // Files lie in cloud storage, whose signed addresses come as plain http and work over TLS too.
  download: (named) => judged(named.replace(/^http:/, "https:"), (url) => url.protocol === "https:"),
};

function judged(named: string, isAllowed: (url: URL) => boolean): URL | undefined {
  const url = URL.canParse(named) ? new URL(named) : undefined;
  return url && isAllowed(url) ? url : undefined;
}
