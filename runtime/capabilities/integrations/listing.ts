/** A server's tools, under the names that Foyer gives them. */

import { z } from "zod";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import { shorten } from "../../core/text.ts";

export interface ListedTool {
  /** Safe in a scope, and unlike the server's other names in any letter case. */
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Record<string, unknown>;
  /** The server's own claim, which grants nothing. */
  readonly claimsReadOnly: boolean;
  /** What it stands for at the server. */
  readonly target: { readonly tool: string } | "resources/list" | "resources/read";
  /** The `ui://` resource that shows its results, by the MCP Apps standard. */
  readonly surface?: string;
  /** Who may call it: the "model", the "app" of its server, or, without it, both. */
  readonly visibility?: readonly string[];
}

/** What is stored of a server, so that a search need not start it. */
export interface Listing {
  readonly tools: ListedTool[];
  /** What the server says of how to use them. */
  readonly instructions?: string;
}

const MAX_DESCRIPTION_LENGTH = 4000;
const MAX_INSTRUCTIONS_LENGTH = 2000;

const surfaceUri = z.string().startsWith("ui://").max(2000).optional().catch(undefined);

/** Laxer than the protocol, so that a flaw in one tool does not cost the others. */
const remoteTool = z.object({
  name: z.string().min(1).max(500),
  description: z.string().catch(""),
  inputSchema: z.record(z.string(), z.unknown()).catch({ type: "object" }),
  annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
  _meta: z
    .object({
      ui: z
        .object({ resourceUri: surfaceUri, visibility: z.array(z.string()).optional().catch([]) })
        .optional(),
      // The standard's earlier spelling.
      "ui/resourceUri": surfaceUri,
    })
    .catch({}),
});

const RESOURCE_TOOLS: readonly ListedTool[] = [
  {
    name: "resources_list",
    description: "List the documents and other resources that this server offers.",
    inputSchema: { type: "object", properties: {} },
    claimsReadOnly: true,
    target: "resources/list",
  },
  {
    name: "resources_read",
    description: "Read one of this server's resources.",
    inputSchema: { type: "object", properties: { uri: { type: "string" } }, required: ["uri"] },
    claimsReadOnly: true,
    target: "resources/read",
  },
];

export function listingOf(remote: readonly unknown[], hasResources: boolean, instructions = ""): Listing {
  return {
    tools: toolsIn(remote, hasResources),
    instructions: shorten(instructions.trim(), MAX_INSTRUCTIONS_LENGTH),
  };
}

function toolsIn(remote: readonly unknown[], hasResources: boolean): ListedTool[] {
  const tools = remote
    .flatMap((tool) => remoteTool.safeParse(tool).data ?? [])
    // Sorted, so that of two names that look alike the same one always keeps its rules.
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .filter(({ name }, index, sorted) => name !== sorted[index - 1]?.name)
    .map(({ name, description, inputSchema, annotations, _meta: meta }) => ({
      name: name.replace(/[^\w.-]/g, "_").slice(0, 128),
      description: shorten(description, MAX_DESCRIPTION_LENGTH),
      inputSchema,
      claimsReadOnly: annotations.readOnlyHint,
      target: { tool: name },
      surface: meta.ui?.resourceUri ?? meta["ui/resourceUri"],
      visibility: meta.ui?.visibility,
    }));

  const taken = new Set<string>();
  return [...tools, ...(hasResources ? RESOURCE_TOOLS : [])].map((tool) => {
    let { name } = tool;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${tool.name}_${number}`;
    taken.add(name.toLowerCase());
    return { ...tool, name };
  });
}

export function isVisibleTo(caller: "model" | "app", { visibility }: ListedTool): boolean {
  return visibility?.includes(caller) ?? true;
}

export function requiredOf(tool: ListedTool | undefined): string[] {
  return z.array(z.string()).safeParse(tool?.inputSchema.required).data ?? [];
}

export function fullName(server: string, tool: string): string {
  return `${server}__${tool}`;
}

/** In lower case, as every scope is. */
export function scopeOf(server: string, tool: string): string {
  return `mcp.${server}.${tool.toLowerCase()}`;
}

/** A rule that denies this denies the whole server. */
export function needOfServer(server: string): PermissionRequest {
  return { scope: scopeOf(server, "*"), resource: "" };
}
