import { z } from "zod";
import { SECOND_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { Plan, Tool } from "../../core/tools/tool.ts";
import type { KnownLinks } from "./links.ts";
import type { SearchResult } from "./search-client.ts";
import type { SearchSettings, WebSettings } from "./settings.ts";

const DEFAULT_COUNT = 5;
const TIMEOUT_MS = 30 * SECOND_MS;

const input = z.object({
  query: z.string().trim().min(1).max(400),
  count: z.int().min(1).max(20).optional(),
});

export function webSearch(
  settings: () => WebSettings,
  links: Pick<KnownLinks, "add">,
): Tool<z.infer<typeof input>> {
  return {
    name: "web_search",
    description: "Search the web. Gives titles, links and excerpts.",
    input,
    scope: "web.search",
    readOnly: true,
    everyday: true,
    isSetUp: () => settings().search !== undefined,
    plan({ query, count = DEFAULT_COUNT }, { turn }): Plan {
      const { search } = settings();
      if (!search)
        throw new Refusal("No search provider is set up. An owner can add one with `foyer setup`.");
      return {
        need: { resource: search.provider },
        timeoutMs: TIMEOUT_MS,
        async run(signal): Promise<string> {
          const results = await searchWeb(search, query, count, signal);
          await links.add(
            turn,
            results.map(({ url }) => url),
          );
          return results.map(listed).join("\n\n") || "Nothing was found.";
        },
      };
    },
  };
}

/** At most `count` results, best first. A failure is a `Refusal` that names the remedy, and never the key. */
export async function searchWeb(
  search: SearchSettings,
  query: string,
  count: number,
  signal: AbortSignal,
): Promise<SearchResult[]> {
  const { askProvider } = await import("./search-client.ts");
  return askProvider(search, query, count, signal);
}

function listed({ title, url, excerpt }: SearchResult, index: number): string {
  return [`${index + 1}. ${title}`, url, excerpt].filter(Boolean).join("\n");
}
