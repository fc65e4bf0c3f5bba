import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import { fileList, fileSearch } from "./browse.ts";
import { foldersContext } from "./context.ts";
import { Deliverables } from "./deliverable.ts";
import { fileRead } from "./read.ts";
import { fileSend } from "./send.ts";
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
