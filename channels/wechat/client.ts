import { randomInt } from "node:crypto";
import { z } from "zod";
import type { Network, Notes } from "../port.ts";
import { withDeadline } from "../shared/requests.ts";
import { expired, fromOutcome, fromStatus, toFailure, unreadable } from "./failures.ts";
import type { WechatSettings } from "./settings.ts";
import { parseExactly, someText } from "./updates.ts";

const CALL_TIMEOUT_MS = 30_000;

/** The server knows a client by the version of Tencent's own, here 2.4.9. The header has a byte for each part. */
const BASE_INFO = { channel_version: "2.4.9", bot_agent: "Foyer/1" };
const APP_HEADERS = { "iLink-App-Id": "bot", "iLink-App-ClientVersion": String(0x02_04_09) };

const outcomeSchema = z.object({
  ret: z.number().nullish(),
  errcode: z.number().nullish(),
  errmsg: someText,
});

export interface Limits {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** Every method makes one request, and rejects only with a `Failure`. */
export class Client {
  readonly hosts: Hosts;
  readonly token: string;
  /** The last request to the API got no answer. */
  isCutOff = false;

  constructor(
    { token = "", apiUrl }: Partial<WechatSettings>,
    readonly network: Network,
  ) {
    this.token = token;
    this.hosts = hostsFor(apiUrl);
  }

  /** Calls the API as the bot. */
  async call(path: string, body: object, limits: Limits = {}): Promise<unknown> {
    if (!/^[!-~]+$/.test(this.token)) throw expired();
    const headers = { ...postHeaders(), Authorization: `Bearer ${this.token}` };
    return this.json(
      path,
      { method: "POST", headers, body: JSON.stringify({ ...body, base_info: BASE_INFO }) },
      limits,
    );
  }

  /** Calls the API before there is a token: a POST with a body, and a GET without. */
  callAnonymously(path: string, body: object | undefined, limits: Limits): Promise<unknown> {
    const init = body
      ? { method: "POST", headers: postHeaders(), body: JSON.stringify(body) }
      : { headers: APP_HEADERS };
    return this.json(path, init, limits);
  }

  /** Runs `request` with a signal that aborts when the caller's does, or when the time is up. */
  within<Result>(limits: Limits, request: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal, timeoutMs = CALL_TIMEOUT_MS } = limits;
    return withDeadline(timeoutMs, signal, request).catch((error: unknown) => {
      throw toFailure(error, this.token);
    });
  }

  private json(path: string, init: RequestInit, limits: Limits): Promise<unknown> {
    return this.within(limits, async (signal) => {
      const url = `${this.hosts.api}/ilink/bot/${path}`;
      const response = await this.network
        .fetch(url, { ...init, signal, redirect: "manual" })
        .catch((error: unknown) => {
          if (!limits.signal?.aborted) this.isCutOff = true;
          throw error;
        });
      this.isCutOff = false;
      const answer = parseExactly(await response.text());
      if (!response.ok) throw response.status === 401 ? expired() : fromStatus(response);

      const outcome = outcomeSchema.safeParse(answer).data;
      if (!outcome) throw unreadable();
      const refusal = fromOutcome(outcome, this.token);
      if (refusal) throw refusal;
      return answer;
    });
  }
}

function postHeaders(): Record<string, string> {
  return {
    ...APP_HEADERS,
    "Content-Type": "application/json",
    AuthorizationType: "ilink_bot_token",
    "X-WECHAT-UIN": btoa(String(randomInt(2 ** 32))),
  };
}

export const DEFAULT_API = "https://ilinkai.weixin.qq.com";
const DEFAULT_CDN = "https://novac2c.cdn.weixin.qq.com/c2c";
const TENCENT_HOST = /\.(?:weixin\.qq|wechat)\.com$/;

export interface Hosts {
  readonly api: string;
  readonly cdn: string;
  /** An address that the server named, if it is WeChat's own or, with another `apiUrl`, on that same host. */
  trusted(address: string | undefined): URL | undefined;
}

function hostsFor(apiUrl = DEFAULT_API): Hosts {
  const api = apiUrl.replace(/\/+$/, "");
  const root = new URL(api);
  const isSibling = (url: URL): boolean => url.protocol === root.protocol && url.hostname === root.hostname;
  const isTrusted = isTencent(root) ? isTencent : isSibling;
  return {
    api,
    cdn: isTencent(root) ? DEFAULT_CDN : `${api}/c2c`,
    trusted(address) {
      const url = address && URL.canParse(address) ? new URL(address) : undefined;
      return url && isTrusted(url) ? url : undefined;
    },
  };
}

function isTencent(url: URL): boolean {
  return url.protocol === "https:" && TENCENT_HOST.test(url.hostname);
}

const noteSchema = z.object({ botId: z.string(), value: z.string(), at: z.number().optional() });

type Note = z.infer<typeof noteSchema>;

/** What outlasts a restart. Each note names its bot, since a new scan can make another, to which none applies. */
export class Session {
  constructor(
    private readonly notes: Notes,
    private readonly botId: string,
  ) {}

  get cursor(): string {
    return this.read("cursor")?.value ?? "";
  }

  moveCursor(cursor: string): Promise<void> {
    return this.write("cursor", cursor);
  }

  /** The token of a person's newest message, which everything sent to them has to echo. */
  contextOf(userId: string): string | undefined {
    return this.read(`context ${userId}`)?.value;
  }

  /** A message that comes again does not bring its old token back. */
  async keepContext(userId: string, token: string, sentAt: number): Promise<void> {
    const key = `context ${userId}`;
    if (sentAt >= (this.read(key)?.at ?? 0)) await this.write(key, token, sentAt);
  }

  private read(key: string): Note | undefined {
    const note = noteSchema.safeParse(parseExactly(this.notes.get(key) ?? "")).data;
    return note?.botId === this.botId ? note : undefined;
  }

  private async write(key: string, value: string, at?: number): Promise<void> {
    const note = JSON.stringify({ botId: this.botId, value, at });
    if (note !== this.notes.get(key)) await this.notes.set(key, note);
  }
}
