import { z } from "zod";
import type { Chat } from "../chats/chats.ts";
import { Refusal } from "../errors.ts";
import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Allowance } from "../permissions/request.ts";
import { shorten, visible } from "../text.ts";
import type { ToolCall } from "../turns/transcript.ts";
import { isObject, refusalWithSchema, withoutNulls } from "./arguments.ts";
import type { Scopes, Tool, ToolContext, ToolSpec } from "./tool.ts";

/** A wrapper: the call inside it is judged and audited as if it had been made directly. */
export const TOOL_CALL: ToolSpec = {
  name: "tool_call",
  description: "Call a tool that tool_search found.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object", additionalProperties: true } },
    required: ["name", "arguments"],
  },
};

const MAX_RESOURCE_LENGTH = 150;

const carried = z.object({ name: z.string(), arguments: z.unknown().optional() });

export interface Offer {
  readonly tools: readonly Tool[];
  /** What else the model should know, such as that a server is down. */
  readonly notes: readonly string[];
}

export interface Search {
  readonly query: string;
  /** One of Foyer's own tools fits the query, so MCP servers are waited for only if the query names them. */
  readonly isAnswered: boolean;
  readonly signal: AbortSignal;
}

/** A call as it is judged. */
export interface UnwrappedCall extends ToolCall {
  /** It came inside a `tool_call`, so the model may never have seen the tool's schema. */
  readonly wasCarried?: boolean;
}

/** Tools that are too many to make all at once, and that differ by who asks where. */
export interface ToolProvider {
  /** Looks up by name only. The tool's plan decides whether it is available to a turn. */
  find(name: string): Tool | undefined;
  /** Tools of Foyer's own. */
  offer?(query: string, context: ToolContext): Offer;
  /** Tools of other programs, which may have to be started and asked. */
  discover?(search: Search, context: ToolContext): Promise<Offer>;
}

export class ToolRegistry {
  private readonly providers: ToolProvider[] = [];
  private readonly fixed: Tool[] = [];
  private readonly sources: (() => readonly Tool[])[] = [];

  constructor(private readonly scopes: Scopes = {}) {}

  /** What a request is for, as plain text. Unless `isNamed`, it tells only the kind of thing. */
  wordsFor(request: Allowance, isNamed: boolean): LocalizedText {
    const { scope } = request;
    const words = this.scopes[scope] ?? this.scopes[scope.replace(/\..*/s, ".*")];
    const resource = shorten(visible(request.resource), MAX_RESOURCE_LENGTH);
    return words?.(isNamed ? { scope, resource } : undefined) ?? say`using a tool`;
  }

  register(...tools: Tool[]): void {
    this.fixed.push(...tools);
  }

  /** For tools that come and go with the configuration. They are never listed, so the prompt's prefix stays the same. */
  addSource(source: () => readonly Tool[]): void {
    this.sources.push(source);
  }

  addProvider(provider: ToolProvider): void {
    this.providers.push(provider);
  }

  /** Foyer's own tools that a search may find, before the gate filters them. */
  offer(query: string, context: ToolContext): Offer {
    const offers = this.providers.flatMap((provider) => provider.offer?.(query, context) ?? []);
    return merged([{ tools: this.all().filter(isSetUp), notes: [] }, ...offers]);
  }

  /** The same for the tools of other programs. */
  async discover(search: Search, context: ToolContext): Promise<Offer> {
    return merged(
      await Promise.all(this.providers.flatMap((provider) => provider.discover?.(search, context) ?? [])),
    );
  }

  /** What every request shows the model. */
  get specs(): readonly ToolSpec[] {
    return [...this.fixed.filter(isListed).map(specOf), TOOL_CALL];
  }

  topics(): string[] {
    return this.fixed.flatMap((tool) => (tool.topic && isSetUp(tool) ? tool.topic : []));
  }

  all(): Tool[] {
    return [
      ...this.fixed.filter(({ typedOnly }) => !typedOnly),
      ...this.sources.flatMap((source) => source()),
    ];
  }

  find(name: string): Tool | undefined {
    const isNamed = (tool: Tool): boolean => tool.name === name;
    // A source makes its tools anew each time that it is asked.
    return (
      this.fixed.find(isNamed) ??
      this.all().find(isNamed) ??
      this.providers.map((provider) => provider.find(name)).find(Boolean)
    );
  }

  /** The tool and its checked input. Throws a `Refusal` that tells the model what to mend. */
  resolve(call: UnwrappedCall): { tool: Tool; input: unknown } {
    if (call.name === TOOL_CALL.name)
      throw new Refusal("tool_call takes the `name` and `arguments` of another tool.");
    const tool = this.find(call.name);
    if (!tool) throw noSuchTool(call.name);

    const written = parseArguments(call.input);
    const hasNulls = isObject(written) && call.input.includes("null");
    const input = tool.input.safeParse(hasNulls ? withoutNulls(written, specOf(tool).inputSchema) : written);
    if (input.success) return { tool, input: input.data };
    const problem = `Invalid arguments, or not a whole JSON object:\n${z.prettifyError(input.error)}`;
    throw call.wasCarried ? refusalWithSchema(problem, specOf(tool).inputSchema) : new Refusal(problem);
  }
}

export function isSetUp(tool: Tool): boolean {
  return tool.isSetUp?.() ?? true;
}

export function isListed(tool: Tool): boolean {
  return tool.everyday === true && isSetUp(tool);
}

function merged(offers: readonly Offer[]): Offer {
  return { tools: offers.flatMap(({ tools }) => tools), notes: offers.flatMap(({ notes }) => notes) };
}

export function noSuchTool(name: string): Refusal {
  return new Refusal(`There is no tool "${name}". tool_search finds those that are not listed.`);
}

/** Every turn asks for those of the listed tools, and making one is slow. */
const schemas = new WeakMap<z.ZodType, Record<string, unknown>>();

export function specOf(tool: Pick<Tool, "name" | "description" | "input" | "inputSchema">): ToolSpec {
  const { name, description, input } = tool;
  const known = tool.inputSchema ?? schemas.get(input);
  if (known) return { name, description, inputSchema: known };
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  schemas.set(input, inputSchema);
  return { name, description, inputSchema };
}

/** The call inside a `tool_call`. Some models give its arguments as a string of JSON. */
export function unwrap(call: ToolCall): UnwrappedCall {
  const inner = call.name === TOOL_CALL.name ? carried.safeParse(parseArguments(call.input)).data : undefined;
  if (!inner) return call;
  const input = typeof inner.arguments === "string" ? inner.arguments : JSON.stringify(inner.arguments ?? {});
  return { id: call.id, name: inner.name, input, wasCarried: true };
}

/** Undefined for broken JSON. Models send nothing at all for a tool without arguments. */
export function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || "{}");
  } catch {
    return undefined;
  }
}

/** The tools that a chat's requests list. */
export function specsIn({ unattended }: Chat, tools: ToolRegistry): readonly ToolSpec[] {
  if (!unattended) return tools.specs;
  const more = (unattended.alsoListed ?? []).flatMap((name) => tools.find(name) ?? []);
  return unattended.isBare ? [] : [...tools.specs, ...more.map((tool) => specOf(tool))];
}
