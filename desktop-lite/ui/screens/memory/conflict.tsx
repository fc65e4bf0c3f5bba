import { structuredPatch } from "diff";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { Choice } from "../../kit/fields.tsx";
import { Notice } from "../../kit/status.tsx";
import { CodeBlock } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import type { Editing, MemoryFile } from "./editing.ts";

const MAX_CHANGED_LINES = 500;
const VIEWS = [
  { value: "other", title: t`The other version` },
  { value: "diff", title: t`Differences` },
] as const;

/** Shows what has become of the file under a draft, and lets the person choose. */
export function Conflict({ file, editing }: { file: MemoryFile; editing: Editing }): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>("other");
  const isRemoved = file.version === null;
  return (
    <section aria-label={t`Conflict`} className="space-y-3 rounded-lg border border-warn p-3">
      <Notice tone="warn">
        {isRemoved
          ? t`This entry was deleted while you were editing it. Your text is below, and is not saved.`
          : t`This entry was changed while you were editing it. Your text is below, and is not saved. Copy over what you want to keep, then choose.`}
      </Notice>
      {!isRemoved && (
        <>
          <Choice label={t`Compare`} options={VIEWS} value={view} onChange={setView} />
          {view === "other" ? (
            <CodeBlock text={file.text} />
          ) : (
            <Difference from={file.text} to={editing.text} />
          )}
        </>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        <DiscardButton editing={editing}>
          {isRemoved ? t`Leave it deleted` : t`Take the other version`}
        </DiscardButton>
        <Button onClick={() => editing.save(file.version)}>
          {isRemoved ? t`Save mine anew` : t`Save mine over it`}
        </Button>
      </div>
    </section>
  );
}

function Difference({ from, to }: { from: string; to: string }): ReactNode {
  const typed = useDeferredValue(to);
  const lines = useMemo(
    () =>
      structuredPatch("", "", `${from}\n`, `${typed}\n`, "", "", {
        context: 2,
        maxEditLength: MAX_CHANGED_LINES,
      })?.hunks.flatMap((hunk) => [`@@ ${hunk.oldStart} @@`, ...hunk.lines]),
    [from, typed],
  );
  return lines ? (
    <CodeBlock isDiff text={lines.join("\n")} />
  ) : (
    <Notice>{t`The two differ in too many lines to compare.`}</Notice>
  );
}

export function DiscardButton({ editing, children }: { editing: Editing; children: string }): ReactNode {
  return (
    <ConfirmButton
      question={t`Discard your text?`}
      consequence={t`What you typed since the last save is lost.`}
      verb={t`Discard`}
      onConfirm={async () => editing.discard()}
    >
      {children}
    </ConfirmButton>
  );
}
