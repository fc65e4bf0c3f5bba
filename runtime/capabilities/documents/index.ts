import type { Capability, CapabilityDeps } from "../capability.ts";
import type { Deliverables } from "../files/deliverable.ts";
import { droppedDocuments } from "./dropped.ts";
import { documentTools } from "./tools.ts";
import type { DocumentWorker } from "./worker/worker.ts";

export function open(deps: CapabilityDeps, worker: DocumentWorker, deliverables: Deliverables): Capability {
  return {
    tools: documentTools(worker, deliverables, deps.workspaces),
    context: droppedDocuments({ ...deps, worker }),
  };
}
