import type { ReactNode } from "react";
import { Folded } from "../../kit/folded.tsx";
import { Badge, Notice } from "../../kit/status.tsx";
import { CodeBlock, Sentence } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { Files, revealed, Warnings } from "../skills/files.tsx";
import { KINDS, type Preview } from "./pieces.ts";

/** All that an installation adds. It is not paged, since the owner agrees to the whole of it. */
export function Plan({ adds, warnings, text }: Preview): ReactNode {
  return (
    <>
      <Notice>{t`Exactly this is added, or nothing. Read any command: it runs on the server with all of Foyer's rights.`}</Notice>
      <Warnings warnings={warnings} />
      <ul className="space-y-4">
        {adds.map(({ kind, name, summary, detail, files }) => (
          <li key={`${kind} ${name}`} className="space-y-1.5">
            <p className="font-medium wrap-anywhere">
              <Badge tone="accent">{KINDS[kind]}</Badge> {revealed(name)}
            </p>
            {summary && (
              <p className="text-muted">
                <Sentence text={revealed(summary)} />
              </p>
            )}
            {files.length > 0 ? (
              <Files files={files} />
            ) : (
              detail && <CodeBlock text={revealed(detail.trimEnd())} />
            )}
          </li>
        ))}
      </ul>
      <Folded title={t`The recipe as it is written`}>
        <CodeBlock text={revealed(text.trimEnd())} />
      </Folded>
    </>
  );
}
