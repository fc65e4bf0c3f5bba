import { tokensOf } from "../../core/agents/builtin/tokens.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { ContextProvider } from "../../core/turns/instructions.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type EntryRef, needOf } from "./entry-refs.ts";
import type { Hit, Memory } from "./memory.ts";
import { dropOutdated, forModel, sourceOf } from "./sources.ts";

const MAX_ENTRIES = 5;
const MAX_TOKENS = 800;
const MAX_QUESTION_LENGTH = 2000;

/** Adds the entries relevant to a question to that message, so that the prompt's prefix does not change. */
export function memoryRecall(
  memory: Memory,
  repos: Repositories,
  workspaces: Workspaces,
  gate: Gate,
): ContextProvider {
  const { messages, conversations } = repos;
  return {
    standing: () => "Before you say that you do not know something, try memory_search.",
    async recall(turn, chat) {
      const asked = messages.ofTurn(turn.id).flatMap(({ text, quote }) => [text, quote ?? ""]);
      const mayRead = (ref: EntryRef): boolean =>
        gate.judge(needOf("memory.read", ref), gate.askerOf(turn)).verdict === "allow";
      const hits = await memory.recall(
        chat,
        asked.join("\n").slice(0, MAX_QUESTION_LENGTH),
        MAX_ENTRIES,
        mayRead,
        turn.askerId,
      );
      const news = hits.filter((hit) => !conversations.hasSource(turn.conversationId, sourceOf(hit)));
      const chosen = fitting(news);
      if (chosen.length === 0) return "";
      return {
        text: `<memory>\n${chosen.map(forModel).join("\n")}\n</memory>`,
        sources: chosen.map(sourceOf),
      };
    },
    revise: (turn, chat, signal) => dropOutdated(turn, chat, { repos, workspaces }, signal),
  };
}

function fitting(hits: readonly Hit[]): Hit[] {
  const chosen: Hit[] = [];
  for (const hit of hits) {
    if (tokensOf([...chosen, hit].map(forModel).join("\n")) <= MAX_TOKENS) chosen.push(hit);
  }
  return chosen;
}
