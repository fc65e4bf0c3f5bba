import { z } from "zod";
import { Refusal } from "../errors.ts";
import type { Tool, ToolCall, ToolContext, ToolSpec } from "./tool.ts";

/** No tool of its own: the call that it carries is judged and audited as if it had been made directly. */
export const TOOL_CALL: ToolSpec = {
  name: "tool_call",
  description: "Call a tool that tool_search found.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object", additionalProperties: true } },
    required: ["name", "arguments"],
  },
};

const carried = z.object({ name: z.string(), arguments: z.unknown().optional() });

export interface Offer {
  readonly tools: readonly Tool[];
  /** What else the model should know, such as that a server is down. */
  readonly notes: readonly string[];
}

/** Tools that are too many to make all at once, and that differ by who asks where. */
export interface Shelf {
  /** By the name alone. Whether the tool is there for a turn is for its plan to say. */
  find(name: string): Tool | undefined;
  offer(query: string, context: ToolContext, signal: AbortSignal): Promise<Offer>;
}

export class ToolRegistry {
  private readonly shelves: Shelf[] = [];
  private readonly fixed: Tool[] = [];
  private readonly sources: (() => readonly Tool[])[] = [];
  private listed: ToolSpec[] | undefined;

  register(...tools: Tool[]): void {
    this.fixed.push(...tools);
    this.listed = undefined;
  }

  /** For tools that come and go with the configuration. They are never listed, so the prompt's prefix stays the same. */
  addSource(source: () => readonly Tool[]): void {
    this.sources.push(source);
  }

  addShelf(shelf: Shelf): void {
    this.shelves.push(shelf);
  }

  /** What a search may find: all that is neither listed in every request nor denied. */
  async offered(query: string, context: ToolContext, signal: AbortSignal): Promise<Offer> {
    const offers = await Promise.all(this.shelves.map((shelf) => shelf.offer(query, context, signal)));
    const tools = [...this.all(), ...offers.flatMap((offer) => offer.tools)].filter(
      ({ everyday, scope }) => !everyday && context.verdict({ scope, resource: "" }) !== "deny",
    );
    return { tools, notes: offers.flatMap((offer) => offer.notes) };
  }

  /** What every request shows the model. */
  get specs(): readonly ToolSpec[] {
    this.listed ??= [...this.fixed.filter((tool) => tool.everyday).map(specOf), TOOL_CALL];
    return this.listed;
  }

  all(): Tool[] {
    return [...this.fixed, ...this.sources.flatMap((source) => source())];
  }

  find(name: string): Tool | undefined {
    const isNamed = (tool: Tool): boolean => tool.name === name;
    // A source makes its tools anew each time that it is asked.
    return (
      this.fixed.find(isNamed) ??
      this.all().find(isNamed) ??
      this.shelves.map((shelf) => shelf.find(name)).find(Boolean)
    );
  }

  /** The tool and its checked input. Throws a `Refusal` that tells the model what to mend. */
  resolve(call: ToolCall): { tool: Tool; input: unknown } {
    if (call.name === TOOL_CALL.name)
      throw new Refusal("tool_call takes the `name` and `arguments` of another tool.");
    const tool = this.find(call.name);
    if (!tool) throw noSuchTool(call.name);

    const input = tool.input.safeParse(parseArguments(call.input));
    if (!input.success)
      throw new Refusal(`Invalid arguments, or not a whole JSON object:\n${z.prettifyError(input.error)}`);
    return { tool, input: input.data };
  }
}

export function noSuchTool(name: string): Refusal {
  return new Refusal(`There is no tool "${name}". tool_search finds those that are not listed.`);
}

export function specOf(tool: Pick<Tool, "name" | "description" | "input" | "inputSchema">): ToolSpec {
  const { name, description, input } = tool;
  if (tool.inputSchema) return { name, description, inputSchema: tool.inputSchema };
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return { name, description, inputSchema };
}

/** The call inside a `tool_call`. Some models give its arguments as a string of JSON. */
export function unwrap(call: ToolCall): ToolCall {
  const inner = call.name === TOOL_CALL.name ? carried.safeParse(parseArguments(call.input)).data : undefined;
  if (!inner) return call;
  const input = typeof inner.arguments === "string" ? inner.arguments : JSON.stringify(inner.arguments ?? {});
  return { id: call.id, name: inner.name, input };
}

/** Undefined for broken JSON. Models send nothing at all for a tool without arguments. */
export function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || "{}");
  } catch {
    return undefined;
  }
}
