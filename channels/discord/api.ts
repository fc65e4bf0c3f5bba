import type { z } from "zod";
import type { Network } from "../port.ts";
import { withDeadline } from "../shared/requests.ts";
import { BAD_TOKEN, DiscordFailure, explain } from "./failures.ts";
import { REST, type RESTOptions, type RequestData } from "./sdk.ts";
import { DEFAULT_API_URL, type DiscordSettings } from "./settings.ts";

const DEFAULT_TIMEOUT_MS = 20_000;

type Route = `/${string}`;

export interface CallOptions extends Pick<RequestData, "auth" | "body" | "files"> {
  readonly query?: Record<string, string | undefined>;
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** Discord's REST API, one attempt at a time. Every rejection is a `DiscordFailure`. */
export class Api {
  readonly settings: DiscordSettings;
  readonly network: Network;

  constructor(settings: DiscordSettings, network: Network) {
    this.settings = settings;
    this.network = network;
  }

  get<Answer>(route: Route, schema: z.ZodType<Answer>, options?: CallOptions): Promise<Answer> {
    return this.call("get", route, schema, options);
  }

  async call<Answer>(
    method: "get" | "post" | "patch" | "delete",
    route: Route,
    schema: z.ZodType<Answer>,
    { query = {}, signal, timeoutMs = DEFAULT_TIMEOUT_MS, ...content }: CallOptions = {},
  ): Promise<Answer> {
    const { token } = this.settings;
    if (/[^!-~]/.test(token)) throw new DiscordFailure("setup", BAD_TOKEN);

    const answer = await withDeadline(timeoutMs, signal, (signal) =>
      this.#client(signal)
        .setToken(token)
        [method](route, { ...content, query: searchOf(query) }),
    ).catch((error: unknown) => {
      throw explain(error, token);
    });
    const parsed = schema.safeParse(answer);
    if (parsed.success) return parsed.data;
    throw new DiscordFailure("unknown", "The answer did not come from Discord's API.");
  }

  /** One for each call, because a lasting client queues requests, and forgets its token after a 401. */
  #client(signal: AbortSignal): REST {
    // The SDK's own transport takes no proxy, and breaks uploads once another undici is loaded.
    const makeRequest = (url: string, { method, headers, body }: RequestInit): Promise<Response> =>
      this.network.fetch(url, { method, headers, body, signal, redirect: "error" });
    return new REST({
      api: (this.settings.apiUrl ?? DEFAULT_API_URL).replace(/\/+$/, ""),
      makeRequest: makeRequest as unknown as RESTOptions["makeRequest"],
      retries: 0,
      rejectOnRateLimit: () => true,
      offset: 0,
      hashSweepInterval: 0,
      handlerSweepInterval: 0,
    });
  }
}

function searchOf(query: Record<string, string | undefined>): URLSearchParams {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, value);
  return search;
}
