import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { sendJson, serve } from "../http.ts";
import { type Api, BadRequest, type ModelRequest, readRequest } from "./request.ts";
import { frames } from "./streams.ts";

export type { Api, ModelRequest } from "./request.ts";
export { SIGNATURE } from "./streams.ts";

export type Reply =
  | string
  | {
      /** An iterable that throws breaks the stream off. */
      text?: string | Iterable<string> | AsyncIterable<string>;
      calls?: { name: string; input: object | string; id?: string }[];
      reasoning?: string;
      cutOff?: boolean;
    }
  | { status: number; error: string; retryAfterSeconds?: number };

export const APIS: Api[] = ["openai", "openai-responses", "anthropic"];

/** Await it to be silent for ever. */
export const NEVER = new Promise<never>(() => {});

const PATHS = {
  "/v1/chat/completions": "openai",
  "/v1/responses": "openai-responses",
  "/v1/messages": "anthropic",
};
const OVERFLOWS = {
  openai: "This model's maximum context length is exceeded.",
  "openai-responses": "Your input exceeds the context window of this model.",
  anthropic: "prompt is too long",
};

export type FakeModel = Awaited<ReturnType<typeof startModel>>;

/** A scripted model behind all three APIs. Unless given a script, it echoes the question. */
export async function startModel() {
  const apiKey = `sk-${randomBytes(12).toString("hex")}`;
  let callCount = 0;
  let lastPrefix = "";

  async function handle(incoming: IncomingMessage, response: ServerResponse, body: Buffer) {
    const api: Api = PATHS[incoming.url.split("?")[0]];
    if (!api) return refuse(response, 404, "No such route.");
    const key =
      api === "anthropic" ? incoming.headers["x-api-key"] : incoming.headers.authorization?.slice(7);
    if (key !== apiKey) return refuse(response, 401, `Incorrect API key provided: ${key}`);

    let request: ModelRequest;
    try {
      request = readRequest(api, body.toString());
      if (api === "anthropic" && !incoming.headers["anthropic-version"])
        throw new BadRequest("No anthropic-version.");
    } catch (error) {
      model.violations.push(error.message);
      return refuse(response, 400, error.message);
    }
    if (!/^(fake|gpt-|claude-)/.test(request.model)) return refuse(response, 404, "No such model.");

    if (model.keepsRequests) model.requests.push(request);
    const { max_tokens, max_output_tokens, max_completion_tokens } = request.body;
    if (
      tokensOf(request) + Number(max_tokens ?? max_output_tokens ?? max_completion_tokens ?? 0) >
      model.contextTokens
    ) {
      model.overflows++;
      return refuse(response, 400, OVERFLOWS[api]);
    }

    model.open++;
    response.on("close", () => model.open--);
    const reply = await model.script(request);
    if (typeof reply === "string") return stream(request, { text: reply }, response);
    if ("status" in reply) return refuse(response, reply.status, reply.error, reply.retryAfterSeconds);
    return stream(request, reply, response);
  }

  async function stream(request: ModelRequest, { text = [], calls = [], ...rest }, response: ServerResponse) {
    const answer = {
      ...rest,
      chunks: typeof text === "string" ? [text] : text,
      calls: calls.map(({ name, input, id = `call_${++callCount}` }) => {
        return { id, name, arguments: typeof input === "string" ? input : JSON.stringify(input) };
      }),
      usage: { input: tokensOf(request), cached: cachedTokens(request), output: 7 },
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    try {
      for await (const frame of frames(request.api, answer)) response.write(frame);
    } catch {
      // The stream just ends, as when a proxy on the way gives up.
    }
    response.end();
  }

  /** The last request's prompt counts as cached if this one starts with it. Anthropic caches only what is marked. */
  function cachedTokens({ api, system, tools, messages, raw }: ModelRequest): number {
    const prefix = JSON.stringify([tools, system, ...messages]).slice(0, -1);
    const isHit = prefix.startsWith(lastPrefix) && (api !== "anthropic" || raw.includes('"cache_control"'));
    const cached = isHit ? Math.floor(lastPrefix.length / 8) : 0;
    lastPrefix = prefix;
    return cached;
  }

  const { url, close } = await serve(handle);
  const model = {
    apiKey,
    close,
    script: ((request) => `You said: ${request.question}`) as (
      request: ModelRequest,
    ) => Reply | Promise<Reply>,
    requests: [] as ModelRequest[],
    keepsRequests: true,
    /** Requests that no real provider would have taken. */
    violations: [] as string[],
    contextTokens: 128_000,
    overflows: 0,
    /** Requests whose connection is still open. */
    open: 0,
    /** Its entry under `models` in `foyer.yaml`. */
    settings: (api: Api = "openai") => ({ api, baseUrl: `${url}/v1`, apiKey, model: "fake-model" }),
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
