import type { Chat } from "../../core/chats/chats.ts";
import type { Clock } from "../../core/clock.ts";
import type { Folder } from "../../core/files/folders.ts";
import type { Records } from "../../core/records.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Adviser } from "../../core/turns/adviser.ts";
import type { Workspaces } from "../../core/workspaces.ts";

export interface SkillParts {
  readonly records: Records;
  readonly workspaces: Workspaces;
  readonly clock: Clock;
  /** The host's PATH, on which git is looked for. */
  readonly path: string;
  proxy(): string | undefined;
}

export interface Skills {
  readonly tools: readonly Tool[];
  readonly adviser: Adviser;
  foldersOf(chat: Chat): Folder[];
  /** For `foyer status`: the skills that cannot be read, each with its cause. */
  problems(): string[];
}

// PLACEHOLDER
export function openSkills(_parts: SkillParts): Skills {
  return { tools: [], adviser: {}, foldersOf: () => [], problems: () => [] };
}
