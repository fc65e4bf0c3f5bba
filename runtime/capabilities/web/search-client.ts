import { DomUtils, parseDocument } from "htmlparser2";
import { z } from "zod";
import { Refusal } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import { exchange, jsonOf, type NetworkRoute, readBody } from "./exchange.ts";
import { PROVIDERS, type Provider } from "./search-providers.ts";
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
