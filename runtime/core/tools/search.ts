import { z } from "zod";
import { say } from "../language/phrases.ts";
import { type Ranked, rank } from "../search/rank.ts";
import { shorten } from "../text.ts";
import type { ContextProvider } from "../turns/instructions.ts";
import { specOf, type ToolRegistry } from "./registry.ts";
import type { Scopes, Tool, ToolContext } from "./tool.ts";

const NAME = "tool_search";
const MAX_RESULTS = 8;
/** A tool that scores below this share of the best one's would only fill the model's window. */
const MIN_SHARE = 0.25;
/** A tool with keywords that matches only on other words is shown only among this many top results. */
const MAX_GUESSES = 3;
const MAX_NAMES = 100;
/** Together they are under the length at which a result loses its middle, so that no schema is cut in two. */
const MAX_SHOWN_LENGTH = 18_000;
const MAX_NOTES_LENGTH = 2500;
const input = z.object({ query: z.string().max(500).describe("What you want to do, in a few words") });

export const searchScopes: Scopes = { "tools.search": () => say`looking for a tool` };

export const searchContext: ContextProvider = {
  standing: () => "Most tools are not listed. Before you say that you cannot do something, try tool_search.",
};

export function toolSearch(registry: ToolRegistry): Tool<z.infer<typeof input>> {
  return {
    name: NAME,
    get description() {
      return `Find further tools, for: ${[...registry.topics(), "outside services"].join("; ")}.`;
    },
    input,
    scope: "tools.search",
    readOnly: true,
    everyday: true,
    plan: ({ query }, context) => ({
      need: { resource: "", free: true },
      run: (signal) => search(registry, query, context, signal),
    }),
  };
}

async function search(
  registry: ToolRegistry,
  query: string,
  context: ToolContext,
  signal: AbortSignal,
): Promise<string> {
  const isOpen = ({ scope }: Tool): boolean => context.verdict({ scope, resource: "" }) !== "deny";
  const own = registry.offer(query, context);
  // Leaves out `tool_search` itself, whose description would match every query.
  const ownTools = own.tools.filter(({ name }) => name !== NAME);
  const ownRanking = await rank(ownTools, query);
  const isAnswered = ownRanking.some(({ item, fits }) => fits && isOpen(item));
  const remote = await registry.discover({ query, isAnswered, signal }, context);

  const tools = [...ownTools, ...remote.tools];
  const ranking = remote.tools.length > 0 ? await rank(tools, query) : ownRanking;
  const chosen = best(ranking, query, isOpen);
  const found = chosen.map(({ item }) => item);
  const lines = [
    ...described(found.filter(({ everyday }) => !everyday)),
    ...found.flatMap(({ everyday, name }) => (everyday ? `${name} is among your listed tools.` : [])),
  ];
  const isFound = chosen.some(({ fits }) => fits);
  if (!isFound) {
    const others = firstOf(
      tools,
      MAX_NAMES,
      (tool) => !tool.everyday && !found.includes(tool) && isOpen(tool),
    );
    const names = shorten(others.map(({ name }) => name).join(", "), MAX_NOTES_LENGTH);
    lines.push(
      `${found.length > 0 ? "If none fits, search" : "Nothing matches. Search"} for one of these by name: ${names}`,
    );
  }
  const notes = shorten([...own.notes, ...remote.notes].join("\n"), MAX_NOTES_LENGTH);
  // Suggesting a matching service is more useful than a tool that shares only a word with the query.
  return (isFound || found.length === 0 ? [...lines, notes] : [notes, ...lines]).filter(Boolean).join("\n");
}

/** Those that the query names come first. A listed tool is mentioned only where it fits the query. */
function best(
  ranking: readonly Ranked<Tool>[],
  query: string,
  isOpen: (tool: Tool) => boolean,
): Ranked<Tool>[] {
  const asked = new Set(query.toLowerCase().split(/[\s,]+/));
  const isNamed = ({ item }: Ranked<Tool>): boolean => asked.has(item.name.toLowerCase());
  const ordered = [...ranking.filter(isNamed), ...ranking.filter((ranked) => !isNamed(ranked))];
  const chosen = firstOf(ordered, MAX_RESULTS, ({ item, fits }) => (fits || !item.everyday) && isOpen(item));
  const least = MIN_SHARE * Math.max(...chosen.map(({ score }) => score));
  return chosen.filter((ranked, index) => {
    const isGuess = !ranked.fits && ranked.item.keywords !== undefined;
    return isNamed(ranked) || (ranked.score >= least && (!isGuess || index < MAX_GUESSES));
  });
}

/** It stops at `count`, since asking the gate about thousands of tools would hold up every chat. */
function firstOf<Item>(items: readonly Item[], count: number, isWanted: (item: Item) => boolean): Item[] {
  const wanted: Item[] = [];
  for (const item of items) {
    if (wanted.length === count) break;
    if (isWanted(item)) wanted.push(item);
  }
  return wanted;
}

/** A schema reaches a model as text, exactly as its server wrote it, so no provider can reject its shape. */
function described(tools: readonly Tool[]): string[] {
  let room = MAX_SHOWN_LENGTH;
  const guides = new Set<string>();
  const specs = tools.map((tool, index) => {
    const spec = JSON.stringify(specOf(tool));
    const guide = tool.guide && !guides.has(tool.guide) ? tool.guide : "";
    const length = spec.length + guide.length;
    if (index > 0 && length > room) return `${tool.name} matches too. Search for it by name.`;
    room -= length;
    if (guide) guides.add(guide);
    return spec;
  });
  return [...specs, ...guides];
}
