import type { AppSettings } from "./apps/app.ts";
import type { BrowserSettings } from "./browser/settings.ts";
import type { ServerSettings } from "./integrations/settings.ts";
import type { MediaSettings } from "./media/settings.ts";
import type { RetentionSettings } from "./retention/settings.ts";

/** Every scope that a tool can need, but for those of actions and MCP tools. */
export const SCOPES = [
  "chat.read",
  "chat.post",
  "files.read",
  "files.write",
  "files.send",
  "memory.read",
  "memory.write",
  "skills.write",
  "schedules.read",
  "schedules.write",
  "shell.run",
  "shell.network",
  "web.fetch",
  "web.search",
  "browser.read",
  "browser.act",
  "media.transcribe",
  "media.speak",
  "media.image",
  "media.video",
  "tools.search",
  "integrations.connect",
  "apps.open",
  "apps.write",
  "apps.install",
  "apps.allow",
  "tasks.read",
  "tasks.write",
  "metrics.read",
];

/** What the capabilities need of the configuration, beside what the core does. */
export interface CapabilitySettings {
  readonly shell: ShellSettings;
  readonly web: WebSettings;
  readonly browser: BrowserSettings;
  readonly actions: readonly ActionSettings[];
  readonly apps: readonly AppSettings[];
  readonly mcp: readonly ServerSettings[];
  /** Where browsers reach Foyer, if anywhere. */
  readonly publicUrl: string | undefined;
  readonly embeddings: EmbeddingSettings | undefined;
  readonly media: MediaSettings;
  readonly retention: RetentionSettings;
}

export interface EmbeddingSettings {
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  /** The cosine below which a passage has nothing to do with a query. */
  readonly minSimilarity: number;
  readonly proxy: string | undefined;
}

export interface ShellSettings {
  /** False runs commands on the host itself, and asks for each one. */
  readonly sandbox: boolean;
  /** The most that a command may take, with all that it starts. */
  readonly timeoutSeconds: number;
  readonly memoryMegabytes: number;
  /** Threads count too. */
  readonly processes: number;
  readonly diskMegabytes: number;
}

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

export interface ActionSettings {
  readonly name: string;
  readonly description: string;
  /** The program and its arguments. `{name}` in an argument stands for a parameter; the program has none. */
  readonly run: readonly string[];
  /** In the order in which `/run` takes them. All are required. */
  readonly params: readonly ActionParam[];
  readonly cwd: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutSeconds: number;
}

export type ActionParam = { readonly name: string; readonly description?: string } & (
  | { readonly type: "choice"; readonly values: readonly string[] }
  /** The pattern has to match the whole value. */
  | { readonly type: "string"; readonly pattern?: string }
  | { readonly type: "integer" | "number"; readonly min?: number; readonly max?: number }
  | { readonly type: "boolean" }
);
