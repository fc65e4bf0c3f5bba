import type { Tool } from "../../core/tools/tool.ts";
import type { Adviser } from "../../core/turns/adviser.ts";
import { ChatIndex } from "./chat-index.ts";
import { chatRead } from "./chat-read.ts";
import { chatSearch } from "./chat-search.ts";
import { Lines, type Range } from "./lines.ts";
import { type Page, readPage } from "./pages.ts";
import type { RecallParts } from "./parts.ts";

export type { Platforms } from "./parts.ts";

export interface Recall {
  readonly tools: readonly Tool[];
  readonly adviser: Adviser;
  readonly index: ChatIndex;
  /** One page of who said what. It passes no gate, so the caller answers for the audience. */
  read(range: Range): Promise<Page>;
}

export function openRecall(parts: RecallParts): Recall {
  const { store, messages } = parts.records;
  const lines = new Lines(store);
  const index = new ChatIndex(store, messages, lines, parts.clock);
  return {
    tools: [chatSearch(index, lines, parts), chatRead(lines, parts)],
    adviser: {
      standing: () => "For what was said in this chat and is not in front of you, try chat_search.",
    },
    index,
    read: (range) => readPage(range, lines, parts),
  };
}
