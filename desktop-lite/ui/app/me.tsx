import { createContext, type ReactNode, useContext } from "react";
import type { Output } from "../../client/hooks.ts";
import { Cell, useCell } from "../kit/cell.ts";
import { t } from "../language/t.ts";

export type Me = Output<"whoAmI">;

export const MeContext = createContext<Me | undefined>(undefined);

export function useMe(): Me {
  const me = useContext(MeContext);
  if (!me) throw new Error("There is no MeContext.");
  return me;
}

const KEY = "foyer.workspace";
const chosen = new Cell(localStorage.getItem(KEY));

/** The id of the workspace that the chat, memory, files and skills show. */
export function useWorkspace(): string {
  const { workspaces } = useMe();
  const id = useCell(chosen);
  return workspaces.find((candidate) => candidate === id) ?? workspaces[0] ?? "default";
}

export function WorkspacePicker(): ReactNode {
  const { workspaces } = useMe();
  const workspace = useWorkspace();
  function choose(id: string): void {
    localStorage.setItem(KEY, id);
    chosen.set(id);
  }

  if (workspaces.length < 2) return null;
  return (
    <select
      aria-label={t`Workspace`}
      className="control"
      value={workspace}
      onChange={(event) => choose(event.target.value)}
    >
      {workspaces.map((id) => (
        <option key={id}>{id}</option>
      ))}
    </select>
  );
}
