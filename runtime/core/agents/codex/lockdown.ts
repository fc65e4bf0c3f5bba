/** How Codex is configured, so that it has no tool, hook, skill or file of its own, and keeps nothing. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Place } from "../cli/installation.ts";
import { digestOf } from "../cli/lines.ts";
import { type ModelSettings, rootOf } from "../models/settings.ts";

/** With `--strict-config`, a setting that a later release renames is an error, and is not silently ignored. */
export const SERVER_ARGUMENTS = ["app-server", "--strict-config"];
export const CATALOGUE_ARGUMENTS = ["debug", "models", "--bundled"];

const FEATURES_OFF =
  `shell_tool unified_exec shell_snapshot view_image image_generation browser_use computer_use
  multi_agent_v2 goals apps plugins hooks tool_suggest sleep_tool memories model_catalog_lookup
  skill_mcp_dependency_install daemon_auto_start unbounded_connection_retries`.split(/\s+/);
const SECTIONS_OFF = [
  "agents",
  "tools.experimental_request_user_input",
  "skills.bundled",
  "analytics",
  "feedback",
];

/** Foyer fits each request and each result to the window itself. */
const NO_LIMIT = 100_000_000;
const KEY_VARIABLE = "FOYER_MODEL_KEY";

const catalogue = z.looseObject({ models: z.array(z.looseObject({})) });

/** Models with the same value here can share a process. */
export function providerOf({ baseUrl, apiKey, headers, proxy }: ModelSettings): string {
  return digestOf([baseUrl, apiKey, headers, proxy]);
}

/** The catalogue gives each model that Codex knows further tools, which no feature switches off. */
export function lockedCatalogue(bundled: string): string {
  const { models, ...rest } = catalogue.parse(JSON.parse(bundled));
  const locked = {
    apply_patch_tool_type: null,
    tool_mode: "direct",
    experimental_supported_tools: [],
    supports_search_tool: false,
  };
  return JSON.stringify({ ...rest, models: models.map((model) => ({ ...model, ...locked })) });
}

/** Writes the configuration into the process's home, and gives its variables. */
export function prepare(
  { home, scratch }: Place,
  model: ModelSettings,
  models: string,
): Record<string, string> {
  const cataloguePath = join(home, "catalogue.json");
  const settings = {
    model_catalog_json: cataloguePath,
    web_search: "disabled",
    project_doc_max_bytes: 0,
    check_for_update_on_startup: false,
    include_environment_context: false,
    include_permissions_instructions: false,
    model_context_window: NO_LIMIT,
    model_auto_compact_token_limit: NO_LIMIT,
    tool_output_token_limit: NO_LIMIT,
    "history.persistence": "none",
    "skills.include_instructions": false,
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    ...Object.fromEntries(SECTIONS_OFF.map((name) => [`${name}.enabled`, false])),
    ...(!model.isSignIn && providerSettings(model)),
  };
  const toml = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  writeFileSync(cataloguePath, models);
  writeFileSync(join(home, "config.toml"), `# Foyer writes this anew at each start.\n${toml.join("")}`);
  return {
    CODEX_SQLITE_HOME: scratch,
    ...(model.apiKey && { [KEY_VARIABLE]: model.apiKey }),
    ...Object.fromEntries(headersOf(model).map(({ variable, value }) => [variable, value])),
  };
}

/** They may be secrets, so they come by variables as the key does, and not in the file. */
function headersOf({ headers = {} }: ModelSettings): { name: string; variable: string; value: string }[] {
  return Object.entries(headers).map(([name, value], index) => ({
    name,
    variable: `FOYER_HEADER_${index}`,
    value,
  }));
}

function providerSettings(model: ModelSettings): object {
  const provider = {
    name: "foyer",
    base_url: rootOf(model),
    wire_api: "responses",
    // Foyer does the retrying.
    request_max_retries: 0,
    stream_max_retries: 0,
    ...(model.apiKey && { env_key: KEY_VARIABLE }),
    ...Object.fromEntries(
      headersOf(model).map(({ name, variable }) => [`env_http_headers.${name}`, variable]),
    ),
  };
  const entries = Object.entries(provider).map(([key, value]) => [`model_providers.foyer.${key}`, value]);
  return { model_provider: "foyer", ...Object.fromEntries(entries) };
}
