import type { Chat } from "../../core/chats/chats.ts";
import { type Folder, skillNeed } from "../../core/files/folders.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Adviser } from "../../core/turns/adviser.ts";
import { Library, type SkillParts } from "./library.ts";
import { skillsPrompt } from "./prompt.ts";
import { skillPropose } from "./propose.ts";

export interface Skills {
  readonly library: Library;
  readonly tools: readonly Tool[];
  readonly adviser: Adviser;
  foldersOf(chat: Chat): Folder[];
  /** For `foyer status`: the skills that cannot be read, each with its cause. */
  problems(): string[];
}

export function openSkills(parts: SkillParts, gate: Gate): Skills {
  const library = new Library(parts);
  return {
    library,
    tools: [skillPropose(library, parts.records)],
    adviser: {
      standing: (chat) => skillsPrompt(library.seenBy(chat), gate.openToAllIn(chat)(skillNeed(""))),
    },
    foldersOf: (chat) => library.foldersOf(chat),
    problems: () => library.problems(),
  };
}
