import { basename } from "node:path";
import { pathNeed } from "../../core/files/folders.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Allowance } from "../../core/permissions/request.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import { type ContextProvider, listLine } from "../../core/turns/instructions.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Part } from "../documents/read/part.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import type { Library } from "../knowledge/library.ts";
import { arrangingTools } from "./arrange.ts";
import { fileList } from "./browse.ts";
import { Deliverables, fileSend } from "./deliverable.ts";
import type { Located } from "./locate.ts";
import { say } from "./phrases.ts";
import { fileRead } from "./read.ts";
import { fileSearch } from "./search.ts";
import { SentCopies, sentCopiesData } from "./sent-copies.ts";
import { FileTransfers } from "./transfer.ts";
import { writingTools } from "./write.ts";

/** A file by its name, or the files of a folder. */
function filesIn(request: Allowance | undefined): LocalizedText {
  if (!request) return say`a file`;
  const [, folder] = /^(.*)\/\*?$/.exec(request.resource || "./") ?? [];
  if (folder === undefined) return basename(request.resource);
  return folder === "." ? say`files in this chat's folder` : say`files in ${folder}`;
}

export const scopes: Scopes = {
  "files.read": (request) => say`reading ${filesIn(request)}`,
  "files.write": (request) => say`writing ${filesIn(request)}`,
  "files.send": (request) => say`sending ${filesIn(request)}`,
};

export interface Files {
  readonly deliverables: Deliverables;
  readonly transfers: FileTransfers;
  readonly sentCopies: SentCopies;
  /** One part of a document, for a preview. It passes no gate, so the caller answers for that. */
  readDocument(file: Located, offset: number, signal: AbortSignal): Promise<Part>;
}

export function open(deps: CapabilityDeps, worker: DocumentWorker, library: Library): CapabilityWith<Files> {
  const { workspaces, repos, images, gate } = deps;
  const sentCopies = new SentCopies(repos.store);
  const deliverables = new Deliverables(workspaces, repos, deps.takesFiles, sentCopies);
  const transfers = new FileTransfers(workspaces, repos);
  return {
    service: {
      deliverables,
      transfers,
      sentCopies,
      readDocument: ({ folder, relative }, offset, signal) =>
        worker.read(folder.root, relative, { name: relative, offset, withScans: true }, signal),
    },
    tools: [
      fileRead(workspaces, worker, images),
      ...writingTools(workspaces, repos),
      fileList(workspaces),
      fileSearch(deps, library),
      fileSend(workspaces, deliverables),
      ...transfers.tools,
      ...arrangingTools(workspaces, repos),
    ],
    context: foldersContext(workspaces, gate),
    data: () => sentCopiesData,
  };
}

function foldersContext(workspaces: Workspaces, gate: Gate): ContextProvider {
  return {
    standing(chat) {
      const isOpen = gate.openToAllIn(chat);
      const folders = workspaces
        .teamFoldersOf(chat)
        .filter((one) => !one.isKnowledge && isOpen(pathNeed("files.read", one, "")));
      return listLine(
        "Folders beside this chat's own",
        folders.map(({ name }) => `${name}/`),
      );
    },
  };
}
