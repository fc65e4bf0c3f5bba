import type { Chat } from "../chats/chats.ts";
import { specOf, type ToolRegistry } from "./registry.ts";
import type { ToolSpec } from "./tool.ts";

/** The tools that a chat's requests list. */
export function specsIn({ unattended }: Chat, tools: ToolRegistry): readonly ToolSpec[] {
  if (!unattended) return tools.specs;
  const more = (unattended.alsoListed ?? []).flatMap((name) => tools.find(name) ?? []);
  return unattended.isBare ? [] : [...tools.specs, ...more.map((tool) => specOf(tool))];
}
