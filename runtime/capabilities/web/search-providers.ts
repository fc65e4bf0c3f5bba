import { z } from "zod";
import { Refusal } from "../../core/errors.ts";
import type { WebRequest } from "./exchange.ts";
import type { SearchSettings } from "./settings.ts";

export interface Provider {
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

export const PROVIDERS: Record<SearchSettings["provider"], Provider> = { searxng, brave, tavily };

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
