import { closeSync, existsSync, mkdirSync, openSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Chat } from "./chats/chats.ts";
import type { Folder, Folders } from "./files/folders.ts";
import { realPath } from "./files/paths.ts";
import type { AttachedFolder } from "./settings.ts";
import { decodeText, readHead } from "./text.ts";

const MAX_INSTRUCTION_BYTES = 64 * 1024;
export const SHARED = "shared";

/** The plain files beside the database, and which of them each chat sees. */
export class Workspace {
  readonly root: string;

  constructor(
    home: string,
    private readonly attached: () => readonly AttachedFolder[],
  ) {
    this.root = join(home, "workspaces", "default");
  }

  /** The standing instructions, read anew each time so that an edit applies to the next turn. */
  instructions(): string {
    const path = join(this.root, "AGENTS.md");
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

  /** The folder of those who see a chat: one person, or one group. */
  ownFolder(chat: Chat): Folder {
    const audience = chat.personId === null ? `chats/${chat.id}` : `people/${chat.personId}`;
    return { kind: "own", name: "", root: this.made(audience) };
  }

  /** This is the filter between audiences: no tool can name a folder that is not given here. */
  foldersOf(chat: Chat): Folders {
    const names = [chat.address, chat.formerAddress, chat.account];
    const attached = this.attached().filter(({ audiences }) =>
      audiences.some((audience) => names.includes(audience)),
    );
    const shared: Folder[] = chat.external ? [] : [{ kind: "shared", name: SHARED, root: this.made(SHARED) }];
    // The path was checked when the configuration was read. One that now leads elsewhere was not.
    const usable = attached.filter(({ path }) => existsSync(path) && realPath(path) === path);
    return {
      own: this.ownFolder(chat),
      others: [
        ...shared,
        ...usable.map(({ name, path }): Folder => ({ kind: "attached", name, root: path })),
      ],
      reserved: [SHARED, ...attached.map(({ name }) => name)],
    };
  }

  private made(name: string): string {
    const path = join(this.root, "files", name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return realpathSync.native(path);
  }
}
