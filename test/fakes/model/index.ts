import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { sendJson, serve } from "../http.ts";
import { PROVIDERS, type Provider, type ProviderName } from "./providers.ts";
import { type Api, BadRequest, type ModelRequest, readRequest } from "./request.ts";
import { frames, SIGNATURE } from "./streams.ts";

export type { Api, ModelRequest } from "./request.ts";
export { PING, SIGNATURE } from "./streams.ts";

export type Reply =
  | string
  | {
      /** An iterable that throws breaks the stream off. */
      text?: string | Iterable<string> | AsyncIterable<string>;
      calls?: { name: string; input: object | string; id?: string }[];
      reasoning?: string;
      cutOff?: boolean;
      finish?: string;
    }
  | { status: number; error: string; retryAfterSeconds?: number };

export const APIS: Api[] = ["openai", "openai-responses", "anthropic"];

/** Await it to be silent for ever. */
export const NEVER = new Promise<never>(() => {});

const PATHS = {
  "/chat/completions": "openai",
  "/responses": "openai-responses",
  "/messages": "anthropic",
};
const OVERFLOWS = {
  openai: "This model's maximum context length is exceeded.",
  "openai-responses": "Your input exceeds the context window of this model.",
  anthropic: "prompt is too long",
};

export type FakeModel = Awaited<ReturnType<typeof startModel>>;

/** Echoes the question, and does as it is told when that is to call `tool_search`. */
function echo({ question, results }: ModelRequest): Reply {
  const query = /Call tool_search once, for "(\w+)"/.exec(question)?.[1];
  return query && results.length === 0
    ? { calls: [{ name: "tool_search", input: { query } }] }
    : `You said: ${question}`;
}

/** A scripted model behind all three APIs. Given a provider's name, it also behaves as that one does. */
export async function startModel(name?: ProviderName) {
  const provider: Provider | undefined = PROVIDERS[name];
  const root = provider?.root ?? "/v1";
  const apiKey = `sk-${randomBytes(12).toString("hex")}`;
  let callCount = 0;
  let lastPrefix = "";

  async function handle(incoming: IncomingMessage, response: ServerResponse, body: Buffer) {
    if (model.aheadMs) response.setHeader("date", new Date(Date.now() + model.aheadMs).toUTCString());
    const path = incoming.url.split("?")[0];
    const api: Api = path.startsWith(root) ? PATHS[path.slice(root.length)] : undefined;
    const description = provider?.routes?.(model.contextTokens)[path];
    if (!api && !description) return refuse(response, 404, "No such route.");
    const key =
      (api ?? provider.api) === "anthropic"
        ? incoming.headers["x-api-key"]
        : incoming.headers.authorization?.slice(7);
    if (key !== apiKey) return refuse(response, 401, `Incorrect API key provided: ${key}`);
    if (description) return sendJson(response, 200, description);

    let request: ModelRequest;
    try {
      request = readRequest(api, body.toString(), incoming.headers);
      if (api === "anthropic" && !incoming.headers["anthropic-version"])
        throw new BadRequest("No anthropic-version.");
    } catch (error) {
      model.violations.push(error.message);
      return refuse(response, 400, error.message);
    }
    const isKnown = provider
      ? request.model === provider.settings.model
      : /^(fake|gpt-|claude-)/.test(request.model);
    if (!isKnown) return refuse(response, 404, "No such model.");
    const refusal = provider?.refuse?.(request);
    if (refusal) {
      model.refusals.push(refusal.error);
      return refuse(response, refusal.status, refusal.error);
    }

    if (model.keepsRequests) model.requests.push(request);
    const { max_tokens, max_output_tokens, max_completion_tokens } = request.body;
    if (
      tokensOf(request) + Number(max_tokens ?? max_output_tokens ?? max_completion_tokens ?? 0) >
      model.contextTokens
    ) {
      model.overflows++;
      return refuse(
        response,
        400,
        provider?.overflow?.replace("WINDOW", `${model.contextTokens}`) ?? OVERFLOWS[api],
      );
    }

    model.open++;
    response.on("close", () => model.open--);
    const reply = await model.script(request);
    if (typeof reply === "string") return stream(request, { text: reply }, response);
    if ("status" in reply) return refuse(response, reply.status, reply.error, reply.retryAfterSeconds);
    return stream(request, reply, response);
  }

  async function stream(request: ModelRequest, { text = [], calls = [], ...rest }, response: ServerResponse) {
    const input = tokensOf(request);
    const isMarked = request.raw.includes('"cache_control"');
    const cached =
      isMarked || !(request.api === "anthropic" || provider?.needsCacheMarks) ? cachedTokens(request) : 0;
    const usual = {
      signature: SIGNATURE,
      ...rest,
      chunks: typeof text === "string" ? [text] : text,
      calls: calls.map(({ name, input, id = `call_${++callCount}` }) => ({
        id,
        // A model calls a tool by the name under which it is listed.
        name: request.tools.find((listed) => listed === `foyer_${name}`) ?? name,
        arguments: typeof input === "string" ? input : JSON.stringify(input),
      })),
      usage: { input, cached, written: provider && isMarked ? input - cached : 0, output: 7 },
    };
    const answer = { ...usual, ...provider?.answer?.(request, usual) };
    response.writeHead(200, { "content-type": "text/event-stream" });
    try {
      for await (const frame of frames(request.api, answer)) response.write(frame);
    } catch {
      // The stream just ends, as when a proxy on the way gives up.
    }
    response.end();
  }

  /** The last request's prompt counts as cached if this one starts with it. */
  function cachedTokens({ system, tools, messages }: ModelRequest): number {
    const prefix = JSON.stringify([tools, system, ...messages]).slice(0, -1);
    const cached = prefix.startsWith(lastPrefix) ? Math.floor(lastPrefix.length / 8) : 0;
    lastPrefix = prefix;
    return cached;
  }

  const { url, close } = await serve(handle);
  const model = {
    apiKey,
    close,
    script: echo as (request: ModelRequest) => Reply | Promise<Reply>,
    requests: [] as ModelRequest[],
    keepsRequests: true,
    /** Requests that no real provider would have taken. */
    violations: [] as string[],
    /** Requests that this provider refused, where another might not have. */
    refusals: [] as string[],
    contextTokens: 128_000,
    overflows: 0,
    /** How far its clock is ahead. */
    aheadMs: 0,
    /** Requests whose connection is still open. */
    open: 0,
    /** Its entry under `models` in `foyer.yaml`. */
    settings: (api: Api = "openai") => ({
      baseUrl: provider?.root ? url : `${url}/v1`,
      apiKey,
      ...(provider?.settings ?? { api, model: "fake-model" }),
    }),
  };
  return model;
}

/** Four bytes a token, and a flat price for an image. */
function tokensOf({ raw, messages }: ModelRequest): number {
  const images = messages.flatMap((message) => message.images);
  const imageBytes = images.reduce((sum, image) => sum + image.length, 0);
  return Math.ceil((Buffer.byteLength(raw) - imageBytes) / 4) + images.length * 1000;
}

function refuse(response: ServerResponse, status: number, message: string, retryAfterSeconds?: number): void {
  const headers = retryAfterSeconds ? { "retry-after": String(retryAfterSeconds) } : {};
  sendJson(response, status, { type: "error", error: { type: "api_error", message } }, headers);
}
