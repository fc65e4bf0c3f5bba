import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { Output } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Code } from "../../kit/text.tsx";
import { CopyButton, saveAs } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { Linked } from "./linked.tsx";

export type Platform = Output<"getSetupChoices">["platforms"][number];

/** What has to be done on the platform's side. */
export function Steps({ platform: { steps, handout } }: { platform: Platform }): ReactNode {
  return (
    <div className="space-y-3 rounded-lg bg-sunken p-3">
      <ol className="list-decimal space-y-1.5 pl-5">
        {steps.map((step) => (
          <li key={step}>
            <Linked text={step} />
          </li>
        ))}
      </ol>
      {handout && (
        <div className="flex items-center gap-1 rounded-lg border bg-surface py-1 pr-1 pl-2">
          <span className="min-w-0 flex-1">
            <Code>{handout.file_name}</Code>
          </span>
          <CopyButton text={handout.content} />
          <Button
            look="quiet"
            icon={Download}
            label={t`Download ${handout.file_name}`}
            onClick={() => saveAs(handout.file_name, new Blob([handout.content]))}
          />
        </div>
      )}
    </div>
  );
}
