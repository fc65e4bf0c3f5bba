import type { IncomingMessage, ServerResponse } from "node:http";
import { ErrorResponseSchema, RatelimitedResponseSchema } from "discord-api-spec/zod";
import { sendJson } from "../http.ts";
import type { FakeFile } from "../platform.ts";
import { invalidField, Refusal, Violation } from "./refusal.ts";
import type { World } from "./world.ts";

interface Schema {
  safeParse(value: unknown): { success: boolean; error?: Error };
}

export interface Call {
  /** The route's `:id`s, in order. */
  ids: string[];
  query: URLSearchParams;
  body;
  files: FakeFile[];
  response: ServerResponse;
}

export interface Route {
  /** The schemas of Discord's OpenAPI description. A list is checked item by item, and no answer means 204. */
  takes?: Schema;
  gives?: Schema | Schema[];
  isOpen?: boolean;
  run(call: Call): unknown;
}

/** A route gives this when it has dealt with the response itself. */
export const HANDLED = Symbol("handled");

/** Finds each request's route, and holds both the request and the answer to Discord's published schemas. */
export class Rest {
  /** Each request so far, such as `GET /channels/1`. */
  readonly calls: string[] = [];
  /** May refuse a request, before it has any effect. */
  onCall: ((call: string) => Refusal | undefined) | undefined;

  constructor(
    private readonly world: World,
    private readonly routes: Record<string, Route>,
  ) {}

  async handle(request: IncomingMessage, response: ServerResponse, bytes: Buffer): Promise<void> {
    const { pathname, searchParams: query } = new URL(request.url, this.world.url);
    const name = `${request.method} ${decodeURIComponent(pathname).replace("/api/v10", "")}`;
    this.calls.push(name);
    try {
      const { route, ids } = this.#find(name, request);
      const refusal = this.onCall?.(name);
      if (refusal) throw refusal;

      const { body, files } = await readBody(request, bytes);
      const problem = route.takes?.safeParse(body).error;
      if (problem) throw invalidField("body", problem.message);

      const answer = route.run({ ids, query, body, files, response });
      if (answer === HANDLED) return;
      if (!route.gives) return void response.writeHead(204).end();
      for (const item of [answer].flat()) this.#check(name, [route.gives].flat(), item);
      sendJson(response, 200, answer);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(name, error, response);
    }
  }

  #find(name: string, { url, headers }: IncomingMessage): { route: Route; ids: string[] } {
    for (const [template, route] of Object.entries(this.routes)) {
      const match = new RegExp(`^${template.replaceAll(":id", "(\\w+)")}$`).exec(name);
      if (!match || !url.startsWith("/api/v10/")) continue;
      if (!headers["user-agent"]?.startsWith("DiscordBot ("))
        throw new Violation(403, 40333, "No user agent");
      const isKnown = headers.authorization === `Bot ${this.world.token}` && !this.world.isRevoked;
      if (!isKnown && !route.isOpen) throw new Refusal(401, 0, "401: Unauthorized");
      return { route, ids: match.slice(1) };
    }
    throw new Violation(404, 0, "404: Not Found");
  }

  #refuse(name: string, refusal: Refusal, response: ServerResponse): void {
    const body = { code: refusal.code, message: refusal.message, ...refusal.extra };
    if (refusal instanceof Violation) this.world.violations.push(`${name}: ${JSON.stringify(body)}`);
    const isLimit = "retry_after" in body;
    this.#check(name, [isLimit ? RatelimitedResponseSchema : ErrorResponseSchema], body);
    sendJson(response, refusal.status, body, isLimit ? { "retry-after": body.retry_after } : {});
  }

  #check(name: string, schemas: Schema[], answer): void {
    // A message of a type from the future is off the schema on purpose.
    const known = answer.type === FUTURE_TYPE ? { ...answer, type: 0 } : answer;
    const results = schemas.map((schema) => schema.safeParse(known));
    if (results.some(({ success }) => success)) return;
    this.world.violations.push(
      `The fake's own answer to ${name} is off the schema: ${results[0].error.message}`,
    );
  }
}

export const FUTURE_TYPE = 250;

async function readBody({ headers }: IncomingMessage, bytes: Buffer): Promise<Pick<Call, "body" | "files">> {
  const type = headers["content-type"] ?? "";
  if (bytes.length === 0) return { body: undefined, files: [] };
  if (type === "application/json") return { body: JSON.parse(String(bytes)), files: [] };
  if (!type.startsWith("multipart/form-data")) throw new Violation(400, 50035, `A body of type ${type}`);

  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const files = [];
  for (
    let file = form.get("files[0]");
    typeof file === "object" && file;
    file = form.get(`files[${files.length}]`)
  ) {
    files.push({ name: file.name, mediaType: file.type, content: Buffer.from(await file.arrayBuffer()) });
  }
  return { body: JSON.parse(String(form.get("payload_json"))), files };
}
