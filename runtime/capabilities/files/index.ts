import { pathNeed } from "../../core/files/folders.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import { type ContextProvider, listLine } from "../../core/turns/instructions.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import { fileList, fileSearch } from "./browse.ts";
import { Deliverables, fileSend } from "./deliverable.ts";
import { fileRead } from "./read.ts";
import { FileTransfers } from "./transfer.ts";
import { writingTools } from "./write.ts";

export const scopes = ["files.read", "files.write", "files.send"];

export interface Files {
  readonly deliverables: Deliverables;
  readonly transfers: FileTransfers;
}

export function open(deps: CapabilityDeps, worker: DocumentWorker): CapabilityWith<Files> {
  const { workspaces, repos, images, gate } = deps;
  const deliverables = new Deliverables(workspaces, repos, deps.takesFiles);
  const transfers = new FileTransfers(workspaces, repos);
  return {
    service: { deliverables, transfers },
    tools: [
      fileRead(workspaces, worker, images),
      ...writingTools(workspaces, repos),
      fileList(workspaces),
      fileSearch(workspaces),
      fileSend(workspaces, deliverables),
      ...transfers.tools,
    ],
    context: foldersContext(workspaces, gate),
  };
}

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
