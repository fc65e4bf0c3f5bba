import { z } from "zod";
import { specOf, type ToolRegistry } from "./registry.ts";
import type { Tool } from "./tool.ts";

const MAX_RESULTS = 8;
/** Under the length at which a result loses its middle, so that no schema is cut in two. */
const MAX_SHOWN_LENGTH = 20_000;
const input = z.object({ query: z.string().max(500).describe("What you want to do, in a few words") });

export function toolSearch(registry: ToolRegistry): Tool<z.infer<typeof input>> {
  return {
    name: "tool_search",
    description:
      "Find further tools, such as schedules, reminders and digests, making spreadsheets, documents, slides and charts, sending or searching files, voice, images and video, posting to other chats, a web browser, the task board, building and opening apps, the owner's actions, and outside services (name the service).",
    input,
    scope: "tools.search",
    readOnly: true,
    everyday: true,
    plan: ({ query }, context) => ({
      need: { resource: "", free: true },
      async run(signal) {
        const { tools, notes } = await registry.offered(query, context, signal);
        const found = ranked(tools, query).slice(0, MAX_RESULTS);
        const names = tools.slice(0, 100).map((tool) => tool.name);
        const none = `Nothing matches. Search for one of these by name: ${names.join(", ")}`;
        return [...(found.length > 0 ? described(found) : [none]), ...notes].join("\n");
      },
    }),
  };
}

/** A schema reaches a model as text and as its server wrote it, so no provider has a say in its shape. */
function described(tools: readonly Tool[]): string[] {
  let room = MAX_SHOWN_LENGTH;
  return tools.map((tool, index) => {
    const spec = JSON.stringify(specOf(tool));
    if (index > 0 && spec.length > room) return `${tool.name} matches too. Search for it by name.`;
    room -= spec.length;
    return spec;
  });
}

/** A word counts by its first five letters, which is stemming enough: thrice in a name, and less the more tools have it. */
function ranked(tools: readonly Tool[], query: string): Tool[] {
  const asked = query.toLowerCase();
  const stems = (asked.match(/[\p{L}\p{N}]{2,}/gu) ?? []).map((word) => word.replace(/s$/, "").slice(0, 5));
  const has = (text: string, stem: string): boolean => text.toLowerCase().includes(stem);
  const scores = new Map<Tool, number>();
  for (const stem of stems) {
    const holders = tools.filter(({ name, description }) => has(name, stem) || has(description, stem));
    for (const tool of holders) {
      const hits = 3 * Number(has(tool.name, stem)) + Number(has(tool.description, stem));
      scores.set(tool, (scores.get(tool) ?? 0) + hits / holders.length);
    }
  }
  const isNamed = ({ name }: Tool): boolean => asked.split(/[\s,]+/).includes(name.toLowerCase());
  return tools
    .map((tool) => ({ tool, score: scores.get(tool) ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => Number(isNamed(b.tool)) - Number(isNamed(a.tool)) || b.score - a.score)
    .map(({ tool }) => tool);
}
