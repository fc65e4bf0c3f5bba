export interface WebSettings {
  /** Hosts that may be fetched although they are not public, as a URL's `hostname` spells them. */
  readonly privateHosts: readonly string[];
  readonly proxy: string | undefined;
  readonly search: SearchSettings | undefined;
}

export const SEARCH_PROVIDERS = ["searxng", "brave", "tavily"] as const;

export interface SearchSettings {
  readonly provider: (typeof SEARCH_PROVIDERS)[number];
  /** Where SearXNG is. For the others it replaces the provider's own address, without a path. */
  readonly url: string | undefined;
  /** Brave needs one. Without one, Tavily is used in its keyless mode. */
  readonly apiKey: string | undefined;
  readonly proxy: string | undefined;
}
