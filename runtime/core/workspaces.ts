import { closeSync, existsSync, mkdirSync, openSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type Chat, homeIdOf, namesOf } from "./chats/chats.ts";
import type { Folder, Folders } from "./files/folders.ts";
import { realPath } from "./files/paths.ts";
import { ScaledCopies } from "./files/scaled-copies.ts";
import type { AttachedFolder } from "./settings.ts";
import { decodeText, readHead } from "./text.ts";

export const MAX_INSTRUCTION_BYTES = 64 * 1024;
export const SHARED = "shared";
export const SKILLS = "skills";

/** The name of the folder of those who see a chat: one person, or one group. */
export function audienceOf(chat: Chat): string {
  return chat.personId === null ? `chats/${homeIdOf(chat)}` : `people/${chat.personId}`;
}

/** The plain files beside the database, and which of them each chat sees. */
export class Workspaces {
  /** It holds one folder for each workspace. */
  readonly root: string;
  readonly scaled: ScaledCopies;
  private readonly sources: ((chat: Chat) => readonly Folder[])[] = [];

  constructor(
    home: string,
    private readonly attached: () => readonly AttachedFolder[],
  ) {
    this.root = join(realPath(home), "workspaces");
    this.scaled = new ScaledCopies(realPath(home));
  }

  /** Every workspace that has a folder, also one that the configuration no longer names. */
  onDisk(): string[] {
    const entries = existsSync(this.root) ? readdirSync(this.root, { withFileTypes: true }) : [];
    return entries.filter((entry) => !entry.isFile()).map(({ name }) => name);
  }

  /** The standing instructions, read anew each time so that an edit applies to the next turn. */
  instructions(chat: Chat): string {
    const path = join(this.root, chat.workspace, "AGENTS.md");
    if (!existsSync(path)) return "";
    const file = openSync(path, "r");
    try {
      const { bytes, whole } = readHead(file, MAX_INSTRUCTION_BYTES);
      const text = decodeText(bytes).trim();
      return whole ? text : `${text}\n[AGENTS.md is cut off here, at its limit of 64 KiB. Tell the asker.]`;
    } finally {
      closeSync(file);
    }
  }

  /** For the folders that a capability gives to chats. */
  addSource(source: (chat: Chat) => readonly Folder[]): void {
    this.sources.push(source);
  }

  ownFolder(chat: Chat): Folder {
    return { kind: "own", name: "", root: this.made(chat, audienceOf(chat)) };
  }

  /** This is the filter between audiences: no tool can name a folder that is not given here. */
  foldersOf(chat: Chat): Folders {
    return {
      own: this.ownFolder(chat),
      others: [...this.teamFoldersOf(chat), ...this.sources.flatMap((source) => source(chat))],
      reserved: [SHARED, SKILLS, ...this.attachedTo(chat).map(({ name }) => name)],
    };
  }

  /** `shared` and the attached folders, as far as a chat has them. */
  teamFoldersOf(chat: Chat): Folder[] {
    const shared: Folder[] = chat.external
      ? []
      : [{ kind: "shared", name: SHARED, root: this.made(chat, SHARED) }];
    // The path was checked when the configuration was read. One that now leads elsewhere was not.
    const usable = this.attachedTo(chat).filter(({ path }) => existsSync(path) && realPath(path) === path);
    return [...shared, ...usable.map(({ name, path }): Folder => ({ kind: "attached", name, root: path }))];
  }

  /** Call it after anything that may have removed or replaced files in a chat's folders. */
  pruneScaled(chat: Chat): void {
    if (!this.scaled.hasAny()) return;
    const { own, others } = this.foldersOf(chat);
    for (const { root } of [own, ...others]) this.scaled.prune(root);
  }

  /** The same filter for memory, the own folder first. A folder is made only when something is saved in it. */
  memoryOf(chat: Chat): [own: Folder, ...shared: Folder[]] {
    const inMemory = (name: string): string => join(this.root, chat.workspace, "memory", name);
    const own: Folder = { kind: "own", name: "", root: inMemory(audienceOf(chat)) };
    return chat.external ? [own] : [own, { kind: "shared", name: SHARED, root: inMemory(SHARED) }];
  }

  private attachedTo(chat: Chat): AttachedFolder[] {
    const names = namesOf(chat);
    return this.attached().filter(({ audiences }) => audiences.some((audience) => names.includes(audience)));
  }

  private made({ workspace }: Chat, name: string): string {
    const path = join(this.root, workspace, "files", name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return realpathSync.native(path);
  }
}
