import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import { foldersAdviser } from "./adviser.ts";
import { fileList, fileSearch } from "./browse.ts";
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
  const { workspaces, records, images, gate } = deps;
  const deliverables = new Deliverables(workspaces, records, deps.takesFiles);
  const transfers = new FileTransfers(workspaces, records);
  return {
    service: { deliverables, transfers },
    tools: [
      fileRead(workspaces, worker, images),
      ...writingTools(workspaces, records),
      fileList(workspaces),
      fileSearch(workspaces),
      fileSend(workspaces, deliverables),
      ...transfers.tools,
    ],
    context: foldersAdviser(workspaces, gate),
  };
}
