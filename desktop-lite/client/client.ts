import { type Operations, ROUTES } from "./operations.gen.ts";

export type { Operations } from "./operations.gen.ts";

type Name = keyof Operations;
/** The operations that answer with one JSON value. */
export type Callable = { [N in Name]: Operations[N] extends { output: unknown } ? N : never }[Name];
type Streaming = { [N in Name]: Operations[N] extends { event: unknown } ? N : never }[Name];
type Exporting = { [N in Name]: Operations[N] extends { line: unknown } ? N : never }[Name];

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8080`. */
  readonly url: string;
  readonly token: string;
}

/** The gateway refused a request or failed at it. The message has the remedy. */
export class FoyerError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Foyer's HTTP API, typed from its OpenAPI document. It needs only `fetch`. */
export class FoyerClient {
  constructor(private readonly options: ClientOptions) {}

  async call<N extends Callable>(
    name: N,
    input: Operations[N]["input"],
    signal?: AbortSignal,
  ): Promise<Operations[N]["output"]> {
    const response = await this.request(name, input, "application/json", signal);
    return (await response.json()) as Operations[N]["output"];
  }

  async *stream<N extends Streaming>(
    name: N,
    input: Operations[N]["input"],
    signal?: AbortSignal,
  ): AsyncGenerator<Operations[N]["event"]> {
    for await (const line of linesOf(await this.request(name, input, "text/event-stream", signal))) {
      if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
    }
  }

  async *lines<N extends Exporting>(
    name: N,
    input: Operations[N]["input"],
    signal?: AbortSignal,
  ): AsyncGenerator<Operations[N]["line"]> {
    for await (const line of linesOf(await this.request(name, input, "application/jsonl", signal)))
      yield JSON.parse(line);
  }

  private async request(name: Name, input: object, accept: string, signal?: AbortSignal): Promise<Response> {
    const { method, path } = ROUTES[name];
    const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
    const filled = path.replace(/\{(\w+)\}/g, (_, parameter: string) => {
      const value = fields.get(parameter);
      fields.delete(parameter);
      return encodeURIComponent(value);
    });

    const url = new URL(this.options.url.replace(/\/+$/, "") + filled);
    const headers = new Headers({ accept, authorization: `Bearer ${this.options.token}` });
    const hasBody = method === "POST" || method === "PUT";
    if (hasBody) headers.set("content-type", "application/json");
    else url.search = String(new URLSearchParams([...fields]));

    const body = hasBody ? JSON.stringify(Object.fromEntries(fields)) : undefined;
    const response = await fetch(url, { method, headers, body, signal });
    if (response.ok) return response;

    const failure = (await response.json().catch(() => undefined)) as { error?: string } | undefined;
    throw new FoyerError(response.status, failure?.error ?? `The server answered ${response.status}.`);
  }
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  let unread = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (unread + text).split("\n");
    unread = lines.pop() ?? "";
    yield* lines;
  }
}
