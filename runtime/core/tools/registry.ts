import { z } from "zod";
import { Refusal } from "../errors.ts";
import type { Tool, ToolCall, ToolSpec } from "./tool.ts";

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

export class ToolRegistry {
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
    return this.fixed.find(isNamed) ?? this.all().find(isNamed);
  }

  /** The tool and its checked input. Throws a `Refusal` that tells the model what to mend. */
  resolve(call: ToolCall): { tool: Tool; input: unknown } {
    if (call.name === TOOL_CALL.name)
      throw new Refusal("tool_call takes the `name` and `arguments` of another tool.");
    const tool = this.find(call.name);
    if (!tool)
      throw new Refusal(`There is no tool "${call.name}". tool_search finds those that are not listed.`);

    const input = tool.input.safeParse(parseArguments(call.input));
    if (!input.success)
      throw new Refusal(`Invalid arguments, or not a whole JSON object:\n${z.prettifyError(input.error)}`);
    return { tool, input: input.data };
  }
}

export function specOf({ name, description, input }: Pick<Tool, "name" | "description" | "input">): ToolSpec {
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
