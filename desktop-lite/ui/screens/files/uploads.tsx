import { Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { FoyerError } from "../../../client/client.ts";
import { type Input, useFoyerMutation } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { classes } from "../../kit/classes.ts";
import { Dialog } from "../../kit/dialog.tsx";
import { useFileDrop } from "../../kit/file-drop.ts";
import { problemOf } from "../../kit/problem.ts";
import { Badge, Notice } from "../../kit/status.tsx";
import { toast, toastProblem } from "../../kit/toast.tsx";
import { base64Of } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { lastNameOf, type Spot } from "./places.ts";

const MAX_BYTES = 50_000_000;

type IfExists = Input<"uploadFile">["if_exists"];

export interface UploadsProps {
  readonly folder: Spot;
  /** Undefined until it is known. */
  readonly isAllowed: boolean | undefined;
  readonly heading: ReactNode;
  readonly children: ReactNode;
}

/** Takes files for a folder, from its button or dropped on what it surrounds. */
export function Uploads({ folder, isAllowed, heading, children }: UploadsProps): ReactNode {
  const workspace_id = useWorkspace();
  const upload = useFoyerMutation("uploadFile");
  const picker = useRef<HTMLInputElement>(null);
  const [running, setRunning] = useState(0);
  const [clashes, setClashes] = useState<readonly File[]>([]);
  const [problems, setProblems] = useState<readonly string[]>([]);
  const [clash] = clashes;

  async function send(file: File, if_exists: IfExists): Promise<void> {
    if (file.size > MAX_BYTES) throw new Error(t`A file can have up to 50 MB.`);
    const input = { workspace_id, ...folder, path: folder.path + file.name, if_exists };
    const { path } = await upload.mutateAsync({ ...input, data: await base64Of(file) });
    toast(t`Uploaded ${lastNameOf(path)}.`);
  }

  /** One after another, and one that fails does not hold up the rest. */
  async function sendAll(files: readonly File[], ifExists?: IfExists): Promise<void> {
    if (!ifExists) setProblems([]);
    setRunning((count) => count + 1);
    for (const file of files) {
      await send(file, ifExists).catch((error: unknown) => {
        const problem = t`${file.name} was not uploaded. ${problemOf(error)}`;
        const hasLeft = picker.current === null;
        if (hasLeft) toastProblem(problem);
        else if (error instanceof FoyerError && error.status === 409) setClashes((all) => [...all, file]);
        else setProblems((all) => [...all, problem]);
      });
    }
    setRunning((count) => count - 1);
  }

  function settle(ifExists?: IfExists): void {
    setClashes((all) => all.slice(1));
    if (clash && ifExists) void sendAll([clash], ifExists);
  }

  const { isOver, handlers } = useFileDrop((files) =>
    isAllowed ? void sendAll(files) : toastProblem(t`To put a file here, ask the agent in a chat.`),
  );

  return (
    <section
      aria-label={t`Folder`}
      {...handlers}
      className={classes(
        "min-h-[60dvh] space-y-3 rounded-xl outline-offset-8 outline-accent",
        isOver && isAllowed && "outline-2 outline-dashed",
      )}
    >
      <div className="flex min-h-10 items-center justify-between gap-3">
        {heading}
        {isAllowed === false && <Badge>{t`Read only`}</Badge>}
        {isAllowed && (
          <Button look="primary" icon={Upload} busy={running > 0} onClick={() => picker.current?.click()}>
            {t`Upload`}
          </Button>
        )}
      </div>
      {problems.length > 0 && <Notice tone="bad">{problems.join("\n")}</Notice>}
      {children}
      {isAllowed && (
        <p className="text-center text-xs text-muted">{t`Drop files here to upload them, up to 50 MB each.`}</p>
      )}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void sendAll([...(target.files ?? [])]);
          target.value = "";
        }}
      />
      {clash && (
        <Dialog key={clash.name} title={t`${clash.name} is here already`} onClose={() => settle()}>
          <p className="text-muted">{t`If you replace it, the old file is gone for good.`}</p>
          <div className="flex flex-wrap justify-end gap-2">
            <Button onClick={() => settle()}>{t`Skip this file`}</Button>
            <Button look="danger" onClick={() => settle("replace")}>{t`Replace it`}</Button>
            <Button look="primary" onClick={() => settle("rename")}>{t`Keep both`}</Button>
          </div>
        </Dialog>
      )}
    </section>
  );
}
