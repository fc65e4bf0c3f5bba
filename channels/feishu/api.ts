import { z } from "zod";
import type { Network } from "../port.ts";
import { parseJson } from "../shared/json.ts";
import { asPassing, CHECK_CREDENTIALS, Failure, hasCode, STALE_TOKEN } from "./failures.ts";
import { Http, type Request } from "./http.ts";
import { type FeishuSettings, originOf } from "./settings.ts";

/** The SDK opens no connection for any other id, and does not say so. */
const APP_ID = /^cli_[\da-fA-F]{16}$/;
const TOKEN_MARGIN_MS = 5 * 60_000;

const grantSchema = z.object({ tenant_access_token: z.string().min(1), expire: z.number() });
const pageSchema = z.object({
  items: z.array(z.unknown()).nullish(),
  has_more: z.boolean().optional(),
  page_token: z.string().optional(),
});

/** Feishu's REST API. The SDK's client for it is most of the SDK's weight, and keeps a token that was refused. */
export class Api {
  readonly settings: FeishuSettings;
  readonly network: Network;
  readonly http: Http;
  #token: { value: string; goodUntil: number } | undefined;
  #renewal: Promise<string> | undefined;

  constructor(settings: FeishuSettings, network: Network) {
    this.settings = settings;
    this.network = network;
    this.http = new Http(originOf("open", settings), network, settings.appSecret);
  }

  /** Gives the answer's `data`. */
  async call<Data>(data: z.ZodType<Data>, path: string, request: Request = {}): Promise<Data> {
    return (await this.callWhole(z.object({ data }), path, request)).data;
  }

  callWhole<Answer>(schema: z.ZodType<Answer>, path: string, request: Request): Promise<Answer> {
    return this.#withToken((token) => this.http.json(schema, `/open-apis${path}`, request, token));
  }

  /** For a call whose answer says only that it worked. */
  async command(path: string, request: Request): Promise<void> {
    await this.callWhole(z.unknown(), path, request);
  }

  /** Fetches a page only when its items are needed. An item of another shape is left out. */
  async *list<Item>(schema: z.ZodType<Item>, path: string, request: Request): AsyncIterable<Item> {
    let query = request.query;
    for (;;) {
      const page = await this.call(pageSchema, path, { ...request, query });
      yield* (page.items ?? []).flatMap((item) => schema.safeParse(item).data ?? []);
      if (!page.has_more || !page.page_token || page.page_token === query?.page_token) return;
      query = { ...query, page_token: page.page_token };
    }
  }

  /** Resolves once the file has begun to arrive. */
  download(path: string, request: Request): Promise<Response> {
    return this.#withToken((token) =>
      this.http.exchange(`/open-apis${path}`, request, token, async (response) => {
        if (response.ok) return response;
        throw this.http.refusal(response, parseJson(await response.text()), token);
      }),
    );
  }

  /** Also the way to learn whether the credentials are still good. */
  async renewToken(signal?: AbortSignal): Promise<string> {
    const { appId, appSecret } = this.settings;
    if (!APP_ID.test(appId)) {
      throw new Failure("badCredentials", `A Feishu App ID is cli_ and 16 hex digits. ${CHECK_CREDENTIALS}`);
    }
    const body = { app_id: appId, app_secret: appSecret };
    const grant = await this.http
      .json(grantSchema, "/open-apis/auth/v3/tenant_access_token/internal", { body, signal })
      .catch((error: unknown) => {
        throw asPassing(error, ["unconfirmed", "refused"]);
      });
    const value = grant.tenant_access_token;
    this.#token = { value, goodUntil: Date.now() + grant.expire * 1000 - TOKEN_MARGIN_MS };
    return value;
  }

  /** Feishu can withdraw a token early. It then does nothing with the request, so a new token may repeat it. */
  async #withToken<Answer>(request: (token: string) => Promise<Answer>): Promise<Answer> {
    const token = await this.#currentToken();
    try {
      return await request(token);
    } catch (error) {
      if (!hasCode(error, STALE_TOKEN)) throw error;
      if (this.#token?.value === token) this.#token = undefined;
      return request(await this.#currentToken());
    }
  }

  async #currentToken(): Promise<string> {
    if (this.#token && this.#token.goodUntil > Date.now()) return this.#token.value;
    this.#renewal ??= this.renewToken().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }
}

export function messagePath(id: string): string {
  return `/im/v1/messages/${encodeURIComponent(id)}`;
}

export function chatPath(id: string): string {
  return `/im/v1/chats/${encodeURIComponent(id)}`;
}
