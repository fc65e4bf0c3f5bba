import type { FileChange, Undone } from "../../core/files/changes.ts";
import { pathNeed } from "../../core/files/folders.ts";
import type { CallParts } from "../../core/tools/call.ts";
import type { Turn } from "../../core/turns/turns.ts";

/**
 * Takes a turn's changes back for a person, who is asked nothing since it was their word. It still writes only
 * where their chat still reaches and no rule denies them. Call it inside a write.
 */
export function undoTurn(
  origin: Turn,
  by: { personId: number; address: string },
  { records, gate, workspaces }: CallParts,
): Undone {
  const turn = { ...origin, askerId: by.personId };
  const asker = gate.askerOf(turn);
  const { own, others } = workspaces.foldersOf(asker.chat);

  const undone = records.changes.undo(origin.id, ({ root, relative }: FileChange) => {
    const folder = [own, ...others].find((candidate) => candidate.root === root);
    return (
      folder !== undefined && gate.judge(pathNeed("files.write", folder, relative), asker).verdict !== "deny"
    );
  });

  const needs = [...undone.restored, ...undone.removed].map((resource) => ({
    scope: "files.write",
    resource,
  }));
  const auditId = records.audit.add(turn, { tool: "undo", arguments: "{}", needs }, "allowed", by.address);
  records.audit.finish(auditId, { text: "", isError: false });
  return undone;
}
