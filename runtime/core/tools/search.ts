import { z } from "zod";
import { specOf, type ToolRegistry } from "./registry.ts";
import type { Tool } from "./tool.ts";

const MAX_RESULTS = 8;
const input = z.object({ query: z.string().max(500).describe("What you want to do, in a few words") });

export function toolSearch(registry: ToolRegistry): Tool<z.infer<typeof input>> {
  return {
    name: "tool_search",
    description:
      "Find further tools, such as sending or searching files, posting to other chats, and the owner's actions.",
    input,
    scope: "tools.search",
    readOnly: true,
    everyday: true,
    plan: ({ query }, { verdict }) => ({
      need: { resource: "", free: true },
      async run() {
        const offered = registry
          .all()
          .filter((tool) => !tool.everyday && verdict({ scope: tool.scope, resource: "" }) !== "deny");
        const found = ranked(offered, query).slice(0, MAX_RESULTS);
        if (found.length > 0) return found.map((tool) => JSON.stringify(specOf(tool))).join("\n");
        const names = offered.slice(0, 100).map((tool) => tool.name);
        return `Nothing matches. Search for one of these by name: ${names.join(", ")}`;
      },
    }),
  };
}

/** A word counts by its first five letters, which is stemming enough, and thrice in a tool's name. */
function ranked(tools: readonly Tool[], query: string): Tool[] {
  const stems = (query.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? []).map((word) =>
    word.replace(/s$/, "").slice(0, 5),
  );
  const hits = (text: string): number => stems.filter((stem) => text.toLowerCase().includes(stem)).length;
  return tools
    .map((tool) => ({ tool, score: 3 * hits(tool.name) + hits(tool.description) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}
