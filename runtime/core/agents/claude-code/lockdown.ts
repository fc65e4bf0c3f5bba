/** How Claude Code is started, so that it has no tool, hook, setting or file of its own, and keeps nothing. */
import { DAY_MS } from "../../clock.ts";
import { type ModelSettings, rootOf } from "../models/settings.ts";
import { withExtras } from "../models/transport.ts";

/** The MCP server, over the pipe, that has Foyer's tools. */
export const SERVER = "foyer";

/** Foyer times each tool itself. */
const TOOL_TIMEOUT_MS = String(7 * DAY_MS);

export function argumentsFor({ model }: ModelSettings): string[] {
  return [
    "--print",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--include-partial-messages",
    "--no-session-persistence",
    "--tools=",
    "--setting-sources=",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--permission-mode=dontAsk",
    `--allowedTools=mcp__${SERVER}`,
    ...(model ? [`--model=${model}`] : []),
  ];
}

export function lockedVariables(home: string): Record<string, string> {
  const switches = [
    // `@path` in a message would bring that file in.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK",
    "CLAUDE_CODE_SKIP_PROMPT_HISTORY",
    // Tools keep the names that the instructions and the other agents' steps use.
    "CLAUDE_AGENT_SDK_MCP_NO_PREFIX",
    "DISABLE_AUTOUPDATER",
    "DISABLE_COMPACT",
    "DISABLE_TELEMETRY",
  ];
  return {
    ...Object.fromEntries(switches.map((name) => [name, "1"])),
    CLAUDE_CONFIG_DIR: home,
    // No switch stops it from logging the tools' errors there, so it gets a folder that cannot exist.
    XDG_CACHE_HOME: "/dev/null",
    ENABLE_CLAUDEAI_MCP_SERVERS: "false",
    ENABLE_TOOL_SEARCH: "false",
    MCP_TOOL_TIMEOUT: TOOL_TIMEOUT_MS,
    CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: TOOL_TIMEOUT_MS,
    // Foyer has cut each result to size already.
    MAX_MCP_OUTPUT_TOKENS: "1000000",
  };
}

export function variablesFor(model: ModelSettings): Record<string, string> {
  // Foyer does the retrying, but a sign-in needs one retry to renew its token.
  if (model.isSignIn) return { CLAUDE_CODE_MAX_RETRIES: "1" };
  const headers = Object.entries(model.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  const extras = withExtras({}, model);
  return {
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_MAX_CONTEXT_TOKENS: String(model.contextTokens),
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(model.maxOutputTokens),
    ANTHROPIC_BASE_URL: rootOf(model).replace(/\/v1$/, ""),
    // Without any key it would ask for a sign-in.
    ANTHROPIC_API_KEY: model.apiKey ?? "none",
    ...(headers.length > 0 && { ANTHROPIC_CUSTOM_HEADERS: headers.join("\n") }),
    ...(extras !== undefined && { CLAUDE_CODE_EXTRA_BODY: JSON.stringify(extras) }),
  };
}
