import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { sendJson, serve } from "./http.ts";

const API_KEY = "search-key-0123456789";
const RESULTS_PER_PAGE = 20;

interface SearchQuery {
  provider: "searxng" | "brave" | "tavily";
  query: string;
  /** SearXNG takes none. */
  count?: number;
  keyless?: true;
}

type Answer = { status: number; body: unknown; asked?: SearchQuery };

const q = z.string().min(1);
const searxngParameters = z.strictObject({ q, format: z.literal("json") });
const braveParameters = z.strictObject({ q, count: z.coerce.number().int().min(1).max(20) });
const tavilyBody = z.strictObject({
  query: q,
  max_results: z.int().min(1).max(20),
  search_depth: z.enum(["basic", "advanced"]),
});

/**
 * SearXNG, Brave and Tavily at one address. Result N for a query is titled "Result N for QUERY", and links
 * to `/result/N` here, which is a page. `queries` keeps the searches that were accepted.
 */
export async function startSearch() {
  const queries: SearchQuery[] = [];
  const { url, close } = await serve((request, response, body) => {
    const page = request.url?.match(/^\/result\/(\d+)$/)?.[1];
    if (page) return response.writeHead(200, { "content-type": "text/html" }).end(`<h1>Page ${page}</h1>`);

    const answer = answerTo(request, body);
    if (answer.asked) queries.push(answer.asked);
    return sendJson(response, answer.status, answer.body);
  });

  function answerTo(request: IncomingMessage, body: Buffer): Answer {
    const { pathname, searchParams } = new URL(String(request.url), url);
    const parameters = Object.fromEntries(searchParams);
    const route = `${request.method} ${pathname}`;
    if (route === "GET /search") return searxng(parameters);
    if (route === "GET /res/v1/web/search") return brave(request, parameters);
    if (route === "POST /search") return tavily(request, body);
    return refusal(404, "Not found");
  }

  function searxng(parameters: unknown): Answer {
    const { data } = searxngParameters.safeParse(parameters);
    if (!data) return refusal(400, "Bad parameters");
    const results = resultsFor(data.q, RESULTS_PER_PAGE);
    return { status: 200, body: { query: data.q, results }, asked: { provider: "searxng", query: data.q } };
  }

  function brave({ headers }: IncomingMessage, parameters: unknown): Answer {
    if (headers["x-subscription-token"] !== API_KEY) return refusal(422, "SUBSCRIPTION_TOKEN_INVALID");
    const { data } = braveParameters.safeParse(parameters);
    if (!data || headers.accept !== "application/json") return refusal(422, "VALIDATION");

    const results = resultsFor(data.q, data.count).map(({ content, ...result }) => ({
      ...result,
      description: content.replace("Excerpt", "<strong>Excerpt</strong>").replace("&", "&amp;"),
    }));
    const asked = { provider: "brave", query: data.q, count: data.count } as const;
    return { status: 200, body: { type: "search", web: { results } }, asked };
  }

  function tavily({ headers }: IncomingMessage, body: Buffer): Answer {
    const keyless = headers["x-tavily-access-mode"] === "keyless";
    if (headers.authorization !== (keyless ? undefined : `Bearer ${API_KEY}`)) return refusal(401, "Bad key");
    if (headers["content-type"] !== "application/json") return refusal(415, "Not JSON");
    const { data } = tavilyBody.safeParse(JSON.parse(body.toString()));
    if (!data) return refusal(400, "Bad body");

    const asked: SearchQuery = { provider: "tavily", query: data.query, count: data.max_results };
    if (keyless) asked.keyless = true;
    return { status: 200, body: { results: resultsFor(data.query, data.max_results) }, asked };
  }

  function resultsFor(query: string, count: number) {
    return Array.from({ length: count }, (_, index) => ({
      title: `Result ${index + 1} for ${query}`,
      url: `${url}/result/${index + 1}`,
      content: `Excerpt ${index + 1} & more`,
    }));
  }

  return { url, apiKey: API_KEY, queries, close };
}

function refusal(status: number, error: string): Answer {
  return { status, body: { error } };
}
