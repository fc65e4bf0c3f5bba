import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import { z } from "zod";
import { SECOND_MS, within } from "../../runtime/core/clock.ts";
import { codeOf, messageOf, Refusal } from "../../runtime/core/errors.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import type { Basics } from "../basics.ts";
import type { Caller, Identify } from "./caller.ts";
import { EventStream } from "./event-stream.ts";
import { describeApi, OPENAPI_PATH } from "./openapi.ts";
import {
  AwaitsApproval,
  type Call,
  Conflict,
  Forbidden,
  hasBody,
  NotFound,
  type Route,
  Unauthorised,
  Unavailable,
} from "./route.ts";

const BODY_LIMIT = 4 * 1024 * 1024;
const BODY_LIMIT_WITH_FILES = 100 * 1024 * 1024;

/** Routes that are not behind the API's token, and so prove for themselves who is calling. Each has a scope of its own. */
export type Entrance = (scope: FastifyInstance, signalOf: SignalOf) => void;

/** Gives a signal that aborts when the caller has gone, or Foyer is stopping. A stop waits a moment for the answer. */
type SignalOf = (reply: FastifyReply) => AbortSignal;

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  readonly identify: Identify;
  readonly routes: readonly Route[];
  readonly entrances: readonly Entrance[];
  readonly basics: Basics;
  redact(text: string): string;
}

export interface Server {
  readonly url: string;
  close(): Promise<void>;
}

export async function startServer({
  host,
  port,
  identify,
  routes,
  entrances,
  basics,
  redact,
}: ServerOptions): Promise<Server> {
  // Zod validates, so Fastify need not load its own compilers.
  const compilersFactory = { buildValidator: unused, buildSerializer: unused };
  const app = Fastify({
    bodyLimit: BODY_LIMIT,
    forceCloseConnections: true,
    schemaController: { compilersFactory },
  });
  const calls = new Map<AbortController, Promise<unknown>>();

  function signalOf(reply: FastifyReply): AbortSignal {
    const controller = new AbortController();
    const closed = new Promise((resolve) => reply.raw.once("close", resolve));
    calls.set(controller, closed);
    void closed.then(() => calls.delete(controller) && controller.abort());
    return controller.signal;
  }

  function explain(error: unknown): { status: number; error: string } {
    const status = statusOf(error);
    if (status === 500) basics.owners.reportFault(error, "serving the API");
    const hint = HINTS[codeOf(error) ?? ""];
    return { status, error: redact(hint ?? messageOf(error)) };
  }

  async function serve(route: Route, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const call: Call = {
      caller: request.getDecorator<Caller>("caller"),
      signal: signalOf(reply),
      emit: () => {},
    };
    const input = inputOf(route, request);
    const wantsStream = input.stream === true || request.headers.accept?.includes("text/event-stream");
    if (!route.events || !wantsStream) {
      const output = await route.handle(input, call);
      if (!route.lines) return reply.send(output);
      return reply.type("application/jsonl").send(Readable.from(linesOf(output as Iterable<unknown>)));
    }

    const stream = new EventStream(reply, basics.clock);
    try {
      const output = await route.handle(input, { ...call, emit: (event) => stream.send(event) });
      stream.end({ type: "result", result: output });
    } catch (error) {
      if (!stream.isOpen) throw error;
      stream.end({ type: "error", error: explain(error).error });
    }
  }

  const unguarded = new Set<string | undefined>(["/healthz"]);
  for (const mount of entrances) {
    app.register(async (scope) => {
      scope.addHook("onRoute", ({ url }) => void unguarded.add(url));
      mount(scope, signalOf);
    });
  }

  app.decorateRequest("caller", null);
  app.addHook("onRequest", async (request) => {
    if (!unguarded.has(request.routeOptions.url))
      request.setDecorator("caller", identify(request.headers.authorization));
  });
  app.setErrorHandler((thrown, _request, reply) => {
    const { status, error } = explain(thrown);
    if (status === 401) reply.header("www-authenticate", "Bearer");
    const approval_id = thrown instanceof AwaitsApproval ? thrown.approvalId : undefined;
    return reply.code(status).send({ error, approval_id });
  });
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: `No such route. ${OPENAPI_PATH} lists them.` }),
  );

  app.get("/healthz", (_request, reply) => {
    const isWell = basics.records.store.problem === undefined;
    return reply.code(isWell ? 200 : 503).send({ status: isWell ? "ok" : "storage failing" });
  });
  app.get(OPENAPI_PATH, async () => describeApi(routes));
  for (const route of routes) {
    app.route({
      method: route.method,
      url: route.path.replace(/\{(\w+)\}/g, ":$1"),
      bodyLimit: route.carriesFiles ? BODY_LIMIT_WITH_FILES : BODY_LIMIT,
      async onRequest(request) {
        if (request.getDecorator<Caller>("caller").token && route.access !== "audience")
          throw new Forbidden(FOR_OWNERS);
      },
      async handler(request, reply) {
        await serve(route, request, reply);
        return reply;
      },
    });
  }

  await app.listen({ host, port }).catch((error: unknown) => {
    throw new Refusal(
      `Foyer cannot listen on ${host}:${port} (${codeOf(error)}). Set another server.host or server.port in foyer.yaml.`,
    );
  });
  return {
    url: urlOf(app.server.address() as AddressInfo),
    async close() {
      // Callers who are still waiting get an answer before their connections are cut.
      for (const controller of calls.keys()) controller.abort();
      await within(basics.clock, SECOND_MS, Promise.all(calls.values()));
      await app.close();
    },
  };
}

const FOR_OWNERS =
  "A named token cannot do that. It takes the owner's token, from the file `token` in Foyer's home.";

const HINTS: Readonly<Record<string, string>> = {
  FST_ERR_CTP_BODY_TOO_LARGE:
    "The request is too large: the limit is 100 MB for one that carries files, and 4 MB otherwise.",
  FST_ERR_CTP_INVALID_MEDIA_TYPE: "Send JSON, with the header `Content-Type: application/json`.",
};

function* linesOf(items: Iterable<unknown>): Generator<string> {
  for (const item of items) yield `${JSON.stringify(item)}\n`;
}

function statusOf(error: unknown): number {
  if (error instanceof Unauthorised) return 401;
  if (error instanceof Forbidden) return 403;
  if (error instanceof NotFound) return 404;
  if (error instanceof Conflict) return 409;
  if (error instanceof Refusal) return 400;
  if (error instanceof StorageError || error instanceof Unavailable) return 503;
  return (error as FastifyError | undefined)?.statusCode ?? 500;
}

function inputOf(route: Route, request: FastifyRequest): Record<string, unknown> {
  const fields = z.looseObject({}).safeParse(hasBody(route) ? (request.body ?? {}) : request.query);
  if (!fields.success)
    throw new Refusal("The body must be a JSON object, sent as `Content-Type: application/json`.");

  const input = route.input.safeParse({ ...fields.data, ...(request.params as object) });
  if (input.success) return input.data;
  throw new Refusal(
    input.error.issues
      .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "))
      .join("; "),
  );
}

/** An address that reaches the server from this machine. */
function urlOf({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" ? "127.0.0.1" : address === "::" ? "::1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

function unused(): never {
  throw new Error("Routes have zod schemas, not Fastify's.");
}
