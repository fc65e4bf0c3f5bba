import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { type Loopback, serve } from "../http.ts";
import type { FakePlatform, Kind } from "../platform.ts";
import { Cdn } from "./cdn.ts";
import { Login } from "./login.ts";
import { People } from "./people.ts";
import { type Post, Posts } from "./posts.ts";
import {
  demand,
  demandAppHeaders,
  demandBaseInfo,
  demandPostHeaders,
  Refusal,
  toWire,
  Violation,
} from "./rules.ts";

export type { FakeWechat };

export const WECHAT: Kind<FakeWechat> = {
  name: "WeChat",
  start: startWechat,
  groups: "none",
  hearsBots: false,
  keepsWhileAway: true,
  picturesInGroups: false,
  buttons: false,
  typing: true,
  previews: "none",
  rateLimit: "held",
  exactlyOnce: false,
};

const SESSION_TIMEOUT = { errcode: -14, errmsg: "session timeout" };

/** An iLink server and its CDN on loopback, with a bot and a token of their own. */
export async function startWechat(): Promise<FakeWechat> {
  const loopback = await serve((request, response, body) => fake.handle(request, response, body));
  const fake: FakeWechat = new FakeWechat(loopback);
  return fake;
}

class FakeWechat extends People implements FakePlatform {
  readonly type = "wechat";
  readonly settings: { token: string; apiUrl: string };
  readonly badSettings: { token: string; apiUrl: string };
  readonly posts = new Posts(this);
  readonly login: Login;
  readonly typing: string[] = [];
  /** The chats in which the typing sign is on now. */
  readonly showing = new Set<string>();
  readonly pings: string[] = [];
  readonly unfurled: string[] = [];
  readonly violations: string[] = [];
  /** The API paths that were called, in order. */
  readonly calls: string[] = [];
  onSend: FakePlatform["onSend"];

  readonly #loopback: Loopback;
  #token = this.#newToken();
  #unreachable = false;

  constructor(loopback: Loopback) {
    super(new Cdn(`${loopback.url}/c2c`));
    this.#loopback = loopback;
    this.settings = { token: this.#token, apiUrl: loopback.url };
    this.badSettings = { token: this.#newToken(), apiUrl: loopback.url };
    this.login = new Login(() => ({
      bot_token: this.#token,
      ilink_bot_id: this.botId,
      baseurl: loopback.url,
    }));
  }

  get connected(): boolean {
    return this.feed.polled && !this.#unreachable;
  }

  get unreachable(): boolean {
    return this.#unreachable;
  }

  set unreachable(unreachable: boolean) {
    this.#unreachable = unreachable;
    if (unreachable) this.#loopback.server.closeAllConnections();
  }

  revoke(): void {
    this.#token = this.#newToken();
    this.feed.release(SESSION_TIMEOUT);
  }

  messages(chat?: string): Post[] {
    return this.posts.all.filter((post) => chat === undefined || post.chat === chat);
  }

  next(chat: string): Promise<Post> {
    return new Promise((resolve) => this.chats.get(chat).waiters.push(resolve));
  }

  close(): Promise<void> {
    return this.#loopback.close();
  }

  handle(request: IncomingMessage, response: ServerResponse, body: Buffer): void {
    if (this.#unreachable) return void request.socket.resetAndDestroy();
    const url = new URL(request.url, this.#loopback.url);
    const isCdn = url.pathname.startsWith("/c2c/");
    try {
      if (isCdn) return void this.cdn.handle(request, url, body, response);
      const answer = this.#route(request, url, body, response);
      if (answer) response.end(toWire(answer));
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Violation(String(error));
      if (refusal instanceof Violation) this.violations.push(`${url.pathname}: ${refusal.message}`);
      response.writeHead(isCdn ? 400 : 200).end(toWire(refusal.answer));
    }
  }

  /** Gives the answer, or nothing when `response` is taken care of. */
  #route({ method, headers }: IncomingMessage, url: URL, json: Buffer, response: ServerResponse) {
    const path = url.pathname.replace("/ilink/bot/", "");
    this.calls.push(path);
    demandAppHeaders(headers);
    demand(!path.includes("qrcode") || !headers.authorization, "the login was sent a token");
    if (method === "GET" && path === "get_qrcode_status") return this.login.status(url.searchParams);

    demandPostHeaders(headers);
    const body = JSON.parse(json.toString());
    if (path === "get_bot_qrcode") return this.login.newCode(url.searchParams, body);
    if (headers.authorization !== `Bearer ${this.#token}`) return SESSION_TIMEOUT;
    demandBaseInfo(body.base_info, headers);

    switch (path) {
      case "msg/notifystart":
        return { ret: 0 };
      case "getupdates":
        return void this.feed.poll(body.get_updates_buf, response);
      case "sendmessage":
        return this.#send(body.msg, response);
      case "getuploadurl":
        return this.cdn.reserve(body);
      case "getconfig":
        return { ret: 0, typing_ticket: btoa(body.ilink_user_id) };
      case "sendtyping":
        return this.#setTyping(body);
      default:
        throw new Violation("no such path");
    }
  }

  /** WeChat's codes for a refusal are not published, so -4 stands for any. */
  #send(msg, response: ServerResponse) {
    const markup = msg?.item_list?.[0]?.text_item?.text;
    const fault = markup && this.onSend?.({ chat: msg.to_user_id, markup });
    if (fault === "hang") return undefined;
    if (fault === "forbidden" || (fault === "badMarkup" && /\*\*|^```/m.test(markup))) return { ret: -4 };
    if (fault?.retryAfterSeconds) return { ret: -2, errmsg: "rate limited" };
    if (fault?.status) return void response.writeHead(fault.status).end("<html>Server error</html>");

    const receipt = this.posts.add(msg);
    return fault === "lostAnswer" ? void response.destroy() : receipt;
  }

  #setTyping({ ilink_user_id: userId, typing_ticket: ticket, status }) {
    demand(ticket === btoa(userId) && [1, 2].includes(status), "the ticket or the status is wrong");
    if (status === 1) this.typing.push(userId);
    if (status === 1) this.showing.add(userId);
    else this.showing.delete(userId);
    return { ret: 0 };
  }

  #newToken(): string {
    return `${this.botId}:${randomBytes(19).toString("hex")}`;
  }
}
