import type { IncomingMessage, ServerResponse } from "node:http";
import { sendJson } from "../http.ts";
import { demand, newId, Refusal, type World } from "./world.ts";

export interface Call {
  /** Such as `POST /im/v1/messages/:id/reply`. */
  route: string;
  /** The values of the route's placeholders. */
  ids: string[];
  query: Record<string, string>;
  // biome-ignore lint/suspicious/noExplicitAny: whatever the client sent.
  body: any;
  bytes: number;
  response: ServerResponse;
}

/** Each gives the fields of its answer, or nothing if it has dealt with the response itself. */
export type Routes = Record<string, (call: Call) => object | undefined | Promise<object | undefined>>;

const TOKEN_ROUTE = "POST /auth/v3/tenant_access_token/internal";
const PUBLIC = [TOKEN_ROUTE, "POST /callback/ws/endpoint", "POST /oauth/v1/app/registration"];

/** Routing, tokens and the envelope of every answer. */
export class RestApi {
  readonly calls: Call[] = [];
  readonly tokens = new Set<string>();
  /** Runs before each request, and may hold it back or throw a `Refusal`. */
  onCall: ((call: Call) => unknown) | undefined;
  isRevoked = false;

  readonly #world: World;
  readonly #routes: Routes;
  readonly #violations: string[];

  constructor(world: World, routes: Routes, violations: string[]) {
    this.#world = world;
    this.#routes = { ...routes, [TOKEN_ROUTE]: ({ body }) => this.#grant(body) };
    this.#violations = violations;
  }

  knows(appId: string, appSecret: string): boolean {
    return !this.isRevoked && appId === this.#world.appId && appSecret === this.#world.appSecret;
  }

  #grant({ app_id, app_secret }) {
    if (!this.knows(app_id, app_secret)) throw new Refusal(10014, "app secret invalid", { status: 200 });
    const token = `t-${newId("g")}`;
    this.tokens.add(token);
    return { tenant_access_token: token, expire: 7200 };
  }

  async handle(request: IncomingMessage, response: ServerResponse, bytes: Buffer): Promise<void> {
    try {
      const call = {
        ...this.#match(request),
        body: await bodyOf(request, bytes),
        bytes: bytes.length,
        response,
      };
      this.calls.push(call);
      await this.onCall?.(call);
      if (!PUBLIC.includes(call.route)) this.#authorise(request.headers.authorization);
      const answer = await this.#routes[call.route](call);
      if (answer) sendJson(response, 200, { code: 0, msg: "success", ...answer });
    } catch (error) {
      const { code, message, details } =
        error instanceof Refusal ? error : new Refusal(230001, String(error), { breach: true });
      if (details.breach) this.#violations.push(`${request.method} ${request.url}: ${message}`);
      sendJson(response, details.status ?? 400, { code, msg: message }, details.headers);
    }
  }

  #match({ method, url }: IncomingMessage) {
    const { pathname, searchParams } = new URL(url, "http://fake");
    for (const route of Object.keys(this.#routes)) {
      const prefix = /\/(callback|oauth)\//.test(route) ? " " : " /open-apis";
      const pattern = new RegExp(`^${route.replace(" ", prefix).replace(/:\w+/g, "([^/]+)")}$`);
      const [found, ...ids] = pattern.exec(`${method} ${pathname}`) ?? [];
      if (found) return { route, ids, query: Object.fromEntries(searchParams) };
    }
    throw new Refusal(404, "no such route", { status: 404, breach: true });
  }

  #authorise(header = ""): void {
    demand(header.startsWith("Bearer "), 99991661, "Missing access token for authorization.");
    if (!this.tokens.has(header.slice(7)))
      throw new Refusal(99991663, "Invalid access token for authorization.");
  }
}

async function bodyOf({ headers }: IncomingMessage, bytes: Buffer) {
  const type = headers["content-type"] ?? "";
  if (bytes.length === 0) return {};
  if (type.startsWith("application/json")) return JSON.parse(String(bytes));
  return Object.fromEntries(await new Response(bytes, { headers: { "content-type": type } }).formData());
}
