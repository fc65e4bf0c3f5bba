import { DomUtils, parseDocument } from "htmlparser2";
import { z } from "zod";
import { Refusal } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import { exchange, jsonOf, type NetworkRoute, readBody, type WebRequest } from "./exchange.ts";
import type { SearchSettings } from "./settings.ts";
import { MAX_URL_LENGTH } from "./url.ts";

const MAX_ANSWER_BYTES = 2_000_000;
const MAX_MARKUP_LENGTH = 5000;
const TITLE_LENGTH = 200;
const EXCERPT_LENGTH = 600;

export interface SearchResult {
  readonly title: string;
  readonly url: string;
  readonly excerpt: string;
}

/** The providers agree on a result, but for the name of its excerpt. */
const resultSchema = z.object({
  url: z.string().max(MAX_URL_LENGTH).pipe(z.url()),
  title: z.string().nullish(),
  content: z.string().nullish(),
  description: z.string().nullish(),
});

export async function askProvider(
  search: SearchSettings,
  query: string,
  count: number,
  signal: AbortSignal,
): Promise<SearchResult[]> {
  const provider = PROVIDERS[search.provider];
  const request = provider.request(search, query, count);
  const headers = { accept: "application/json", ...request.headers };
  const route: NetworkRoute = search.proxy ? { kind: "proxy", url: search.proxy } : { kind: "direct" };

  const entries = await exchange({ ...request, headers }, route, signal, async (response) => {
    const body = response.ok ? await readBody(response, MAX_ANSWER_BYTES) : undefined;
    const answer = provider.answer.safeParse(body && jsonOf(body.bytes));
    if (answer.success) return answer.data;
    // Nothing that the provider wrote is passed on, since it may quote the key.
    throw new Refusal(provider.explain(response.status, search) ?? failure(provider, response.status));
  });
  return resultsIn(entries, count, provider);
}

/** One odd entry, such as a SearXNG engine's answer without a link, does not spoil the rest. */
function resultsIn(entries: readonly unknown[], count: number, { writesHtml }: Provider): SearchResult[] {
  const plain = (text: string): string =>
    (writesHtml ? textOfHtml(text.slice(0, MAX_MARKUP_LENGTH)) : text).replace(/\s+/g, " ").trim();
  return entries
    .flatMap((entry) => resultSchema.safeParse(entry).data ?? [])
    .slice(0, count)
    .map(({ url, title, content, description }) => ({
      title: shorten(plain(title ?? ""), TITLE_LENGTH) || "Untitled",
      url,
      excerpt: shorten(plain(content ?? description ?? ""), EXCERPT_LENGTH),
    }));
}

function failure({ name }: Provider, status: number): string {
  if (status >= 500) return `${name} failed with HTTP status ${status}: try later.`;
  if (status >= 300 && status < 400) {
    return `${name} redirects elsewhere: set web.search.url in foyer.yaml to its final address.`;
  }
  return `${name} gave no list of results (HTTP status ${status}): check web.search in foyer.yaml.`;
}

function textOfHtml(html: string): string {
  return DomUtils.innerText(parseDocument(html).children);
}

interface Provider {
  readonly name: string;
  request(search: SearchSettings, query: string, count: number): WebRequest;
  /** Finds the list of results in its JSON. */
  readonly answer: z.ZodType<unknown[]>;
  /** Its titles and excerpts have tags and entities in them. */
  readonly writesHtml?: boolean;
  /** What an answer with this status and no results means, where the provider has a meaning of its own for it. */
  explain(status: number, search: SearchSettings): string | undefined;
}

const withResults = z.object({ results: z.array(z.unknown()) });

const searxng: Provider = {
  name: "SearXNG",
  request({ url: base }, query): WebRequest {
    if (!base) throw new Refusal("SearXNG needs its address as web.search.url in foyer.yaml.");
    const url = endpoint(base, "/search", { q: query, format: "json" });
    return { url, headers: {} };
  },
  answer: withResults.transform(({ results }) => results),
  explain(status): string | undefined {
    if (status === 403) return "SearXNG refuses JSON: add json to search.formats in its settings.yml.";
    if (status === 429) return "SearXNG is limiting requests: try later, or exempt Foyer from its limiter.";
    if (status !== 200) return undefined;
    return "SearXNG sent a page instead of results, probably a bot check: point web.search.url in foyer.yaml at an instance of your own.";
  },
};

const brave: Provider = {
  name: "Brave",
  request({ url: base, apiKey }, query, count): WebRequest {
    if (!apiKey) throw new Refusal("Brave needs a key as web.search.apiKey in foyer.yaml.");
    const parameters = { q: query, count: String(count) };
    const url = endpoint(base ?? "https://api.search.brave.com", "/res/v1/web/search", parameters);
    return { url, headers: { "x-subscription-token": apiKey } };
  },
  // With nothing found, `web` is absent.
  answer: z
    .union([
      z.object({ web: withResults }),
      z.object({ type: z.literal("search"), web: z.null().optional() }),
    ])
    .transform(({ web }) => web?.results ?? []),
  writesHtml: true,
  explain(status): string | undefined {
    if (status === 401 || status === 403) return badKey("Brave");
    if (status === 422)
      return "Brave refused the key or the query: shorten the query, or check web.search.apiKey in foyer.yaml.";
    return status === 402 || status === 429 ? overQuota("Brave") : undefined;
  },
};

const tavily: Provider = {
  name: "Tavily",
  request({ url: base, apiKey }, query, count): WebRequest {
    const access: Record<string, string> = apiKey
      ? { authorization: `Bearer ${apiKey}` }
      : { "x-tavily-access-mode": "keyless" };
    return {
      url: endpoint(base ?? "https://api.tavily.com", "/search", {}),
      headers: { "content-type": "application/json", ...access },
      body: JSON.stringify({ query, max_results: count, search_depth: "basic" }),
    };
  },
  answer: withResults.transform(({ results }) => results),
  explain(status, { apiKey }): string | undefined {
    if (status === 401 || status === 403) {
      return apiKey ? badKey("Tavily") : "Tavily wants a key: set web.search.apiKey in foyer.yaml.";
    }
    // 432 and 433 are its own statuses for a plan that is used up.
    if (![429, 432, 433].includes(status)) return undefined;
    if (apiKey) return overQuota("Tavily");
    return "Tavily's keyless quota is used up: try later, or set web.search.apiKey in foyer.yaml.";
  },
};

const PROVIDERS: Record<SearchSettings["provider"], Provider> = { searxng, brave, tavily };

/** `base` may lie under a path, and may have been pasted with the endpoint's own. */
function endpoint(base: string, path: string, parameters: Record<string, string>): URL {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Refusal("web.search.url in foyer.yaml has to be an http or https URL without a password.");
  }
  const prefix = url.pathname.replace(/\/$/, "");
  url.pathname = prefix.endsWith(path) ? prefix : prefix + path;
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url;
}

function badKey(name: string): string {
  return `${name} refused the key: check web.search.apiKey in foyer.yaml.`;
}

function overQuota(name: string): string {
  return `${name}'s rate limit or quota is reached: try later, or raise the key's plan.`;
}
