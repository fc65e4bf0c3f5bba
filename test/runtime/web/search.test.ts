import { describe, expect, onTestFinished, test } from "vitest";
import { searchWeb, webSearch } from "../../../runtime/capabilities/web/search.ts";
import { SEARCH_PROVIDERS, type SearchSettings } from "../../../runtime/capabilities/web/settings.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { startProxy } from "../../fakes/proxy.ts";
import { startSearch } from "../../fakes/search.ts";
import { contextWith, NEVER, NO_LINKS, startAnswering, startSite, webSettings } from "./support.ts";

const KEY = "a-key-that-stays-secret";

/** `url` is required, so that no test can reach a real provider. */
function using(provider: SearchSettings["provider"], url: string, apiKey?: string): SearchSettings {
  return { provider, url, apiKey, proxy: undefined };
}

async function startFake() {
  const fake = await startSearch();
  onTestFinished(fake.close);
  return fake;
}

async function plan(search: SearchSettings | undefined, count?: number) {
  return webSearch(() => webSettings({ search }), NO_LINKS).plan({ query: "tea & 茶", count }, contextWith());
}

async function failureOf(search: SearchSettings): Promise<string> {
  const error = await searchWeb(search, "tea", 1, NEVER).catch((error: unknown) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(messageOf(error)).not.toContain(KEY);
  return messageOf(error);
}

test.each(SEARCH_PROVIDERS)("%s gives a numbered list", async (provider) => {
  const { url, apiKey, queries } = await startFake();
  const planned = await plan(using(provider, `${url}/`, apiKey), 2);
  expect(planned.need).toEqual({ resource: provider });
  expect(queries).toEqual([]);

  const entry = (n: number) => `${n}. Result ${n} for tea & 茶\n${url}/result/${n}\nExcerpt ${n} & more`;
  expect(await planned.run(NEVER)).toBe(`${entry(1)}\n\n${entry(2)}`);
  expect(queries).toMatchObject([{ provider, query: "tea & 茶" }]);
});

test("Tavily without a key is used keyless", async () => {
  const { url, queries } = await startFake();
  await (await plan(using("tavily", url))).run(NEVER);
  expect(queries).toEqual([{ provider: "tavily", query: "tea & 茶", count: 5, keyless: true }]);
});

test("without a provider, the refusal says how to get one", async () => {
  await expect(plan(undefined)).rejects.toThrow("An owner can add one with `foyer setup`");
});

test("the proxy carries a search", async () => {
  const { url } = await startFake();
  const proxy = await startProxy();
  onTestFinished(proxy.close);
  expect(await searchWeb({ ...using("tavily", url), proxy: proxy.url }, "tea", 1, NEVER)).toHaveLength(1);
  expect(proxy.requests).toEqual(["POST /search"]);
});

test.each(["/searx", "/searx/search"])("SearXNG is found from the path %s", async (path) => {
  const site = await startAnswering(200, {}, '{"results": []}');
  await searchWeb(using("searxng", site.url + path), "tea", 1, NEVER);
  expect(site.requests[0]?.url).toBe("/searx/search?q=tea&format=json");
});

test("odd entries are skipped, and no results is no failure", async () => {
  const results = [null, { title: "No link" }, { url: "https://a.test/", title: "Vec<T>", content: null }];
  const odd = await startAnswering(200, {}, JSON.stringify({ results }));
  expect(await (await plan(using("searxng", odd.url))).run(NEVER)).toBe("1. Vec<T>\nhttps://a.test/");

  const empty = await startAnswering(200, {}, '{"type": "search"}');
  expect(await (await plan(using("brave", empty.url, KEY))).run(NEVER)).toBe("Nothing was found.");
});

describe("failures", () => {
  test.each([
    ["searxng", 403, undefined, "add json to search.formats"],
    ["searxng", 200, undefined, "probably a bot check"],
    ["searxng", 429, undefined, "limiter"],
    ["searxng", 404, undefined, "check web.search in foyer.yaml"],
    ["brave", 429, KEY, "rate limit or quota"],
    ["brave", 200, KEY, "no list of results"],
    ["brave", 200, undefined, "Brave needs a key"],
    ["tavily", 429, undefined, "keyless quota"],
    ["tavily", 432, KEY, "rate limit or quota"],
    ["tavily", 503, KEY, "try later"],
  ] as const)("%s with status %i", async (provider, status, apiKey, remedy) => {
    const site = await startAnswering(status, { "content-type": "text/html" }, `<p>No, ${KEY}`);
    expect(await failureOf(using(provider, site.url, apiKey))).toContain(remedy);
  });

  test.each(["brave", "tavily"] as const)("%s with a wrong or unsendable key", async (provider) => {
    const { url } = await startFake();
    expect(await failureOf(using(provider, url, KEY))).toContain("check web.search.apiKey");
    expect(await failureOf(using(provider, url, `${KEY}\nmore`))).toContain("could not be sent");
  });

  test.each(["brave", "tavily"] as const)("%s's key follows no redirect", async (provider) => {
    const elsewhere = await startAnswering(200, {});
    const site = await startAnswering(307, { location: elsewhere.url });
    expect(await failureOf(using(provider, site.url, KEY))).toContain("redirects elsewhere");
    expect(elsewhere.requests).toEqual([]);
  });

  test("the signal ends a search", async () => {
    const stop = new AbortController();
    const site = await startSite(() => stop.abort(new Error("stopped")));
    await expect(searchWeb(using("searxng", site.url), "tea", 1, stop.signal)).rejects.toThrow("stopped");
  });
});
