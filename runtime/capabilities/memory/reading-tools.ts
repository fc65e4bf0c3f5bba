import { z } from "zod";
import { lines } from "../../core/language/phrase.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { readEntry } from "./entry.ts";
import { type EntryRef, entryNamed, needOf, noSuchEntry } from "./entry-refs.ts";
import type { Memory } from "./memory.ts";
import { say } from "./phrases.ts";
import { forModel, forPerson, sourceOf } from "./sources.ts";

export const MAX_QUERY_LENGTH = 2000;
const HITS = 10;

export const nameInput = z.string().min(1).max(1000).describe("As memory_search shows it");
const searchInput = z.object({
  query: z.string().max(MAX_QUERY_LENGTH).describe("Key words. Empty for the newest"),
});
const readInput = z.object({ name: nameInput });

export function memorySearch(memory: Memory): Tool<z.infer<typeof searchInput>> {
  return {
    name: "memory_search",
    description: "Search long-term memory. See also memory_read, memory_correct and memory_forget.",
    input: searchInput,
    scope: "memory.read",
    readOnly: true,
    everyday: true,
    plan: ({ query }, { turn, chat, verdict }) => ({
      need: { resource: "", free: true, reads: true },
      async run() {
        const mayRead = (ref: EntryRef): boolean => verdict(needOf("memory.read", ref)) === "allow";
        const hits = await memory.search(chat, query, HITS, mayRead, turn.askerId);
        const none = query.trim()
          ? say`I remember nothing about that here.`
          : say`I remember nothing here yet. \`!remember TEXT\` saves something.`;
        return {
          text: hits.map(forModel).join("\n\n") || "Nothing in memory matches.",
          sources: hits.map(sourceOf),
          told:
            hits.length > 0
              ? lines(...hits.map(forPerson), "", say`\`!forget NAME\` removes an entry.`)
              : none,
        };
      },
    }),
  };
}

export function memoryRead(workspaces: Workspaces): Tool<z.infer<typeof readInput>> {
  return {
    name: "memory_read",
    description: "Read the whole of a memory entry, of which a search showed an excerpt.",
    keywords: "memory 读取记忆 记忆全文",
    input: readInput,
    scope: "memory.read",
    readOnly: true,
    plan({ name }, { chat }) {
      const ref = entryNamed(name, chat, workspaces);
      return {
        need: needOf("memory.read", ref),
        async run() {
          const entry = readEntry(ref.folder.root, ref.relative);
          if (!entry) throw noSuchEntry();
          const hit = { ref, entry, passage: entry.body, isWhole: true };
          return { text: forModel(hit), sources: [sourceOf(hit)] };
        },
      };
    },
  };
}
