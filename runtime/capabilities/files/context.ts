import { pathNeed } from "../../core/files/folders.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { ContextProvider } from "../../core/turns/context-provider.ts";
import { listLine } from "../../core/turns/instructions.ts";
import type { Workspaces } from "../../core/workspaces.ts";

export function foldersContext(workspaces: Workspaces, gate: Gate): ContextProvider {
  return {
    standing(chat) {
      const isOpen = gate.openToAllIn(chat);
      const folders = workspaces.teamFoldersOf(chat).filter((one) => isOpen(pathNeed("files.read", one, "")));
      return listLine(
        "Folders beside this chat's own",
        folders.map(({ name }) => `${name}/`),
      );
    },
  };
}
