/** Unsaved texts. Each tab keeps its own, so that two tabs on one entry cannot take each other's. */
import { useMe, useWorkspace } from "../../app/me.tsx";
import { onLeavingDevice, shell } from "../../app/session.ts";
import { Cell, useCell } from "../../kit/cell.ts";
import { toastProblem } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import type { FileRef } from "../files/places.ts";

export interface Draft {
  readonly text: string;
  /** The version that the typing began from. Null for an entry that did not exist. */
  readonly base: string | null;
  /** What was last sent to be saved, by which the change is known as one's own when it arrives. */
  readonly sent?: { readonly text: string; readonly version?: string | null };
}

interface Kept extends Draft, FileRef {
  /** The person and the workspace. */
  readonly whose: string;
}

const KEY = "foyer.drafts";
/** The desktop app has one window, and cannot ask before that closes. */
const storage = shell ? localStorage : sessionStorage;
const drafts = new Cell<readonly Kept[]>(JSON.parse(storage.getItem(KEY) ?? "[]"));
onLeavingDevice(() => drafts.set([]));

// In a browser they end with the tab.
addEventListener("beforeunload", (event) => {
  if (!shell && drafts.get().length > 0) event.preventDefault();
});

export function useDrafts(): Kept[] {
  const whose = useWhose();
  return useCell(drafts).filter((kept) => kept.whose === whose);
}

/** A change is a function of the draft as it is then, which after a request may be later than this render's. */
export function useDraft({
  group,
  path,
}: FileRef): [Draft | undefined, (change: (draft: Draft | undefined) => Draft | undefined) => void] {
  const whose = useWhose();
  const isIt = (kept: Kept): boolean => kept.whose === whose && kept.group === group && kept.path === path;
  return [
    useCell(drafts).find(isIt),
    (change) => {
      const draft = change(drafts.get().find(isIt));
      const others = drafts.get().filter((kept) => !isIt(kept));
      keep(draft ? [...others, { ...draft, whose, group, path }] : others);
    },
  ];
}

function useWhose(): string {
  return `${useMe().address} ${useWorkspace()}`;
}

function keep(all: readonly Kept[]): void {
  drafts.set(all);
  try {
    storage.setItem(KEY, JSON.stringify(all));
  } catch {
    toastProblem(t`The browser has no room to keep this text over a reload. Save it soon.`);
  }
}
