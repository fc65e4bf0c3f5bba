import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Notice } from "../../kit/status.tsx";
import { saveAs } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { Warnings } from "../skills/files.tsx";

export function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace_id = useWorkspace();
  const exported = useFoyerMutation("exportRecipe");

  async function submit({ name = "", description }: Record<string, string>): Promise<void> {
    const { files } = await exported.mutateAsync({
      name,
      description: description || undefined,
      workspace_id,
    });
    saveAs(`${name}.zip`, await zipOf(files));
  }

  return (
    <Dialog title={t`Export this workspace as a recipe`} onClose={onClose}>
      <Form onSubmit={submit}>
        <p className="text-muted">{t`It holds the instructions, skills, schedules, triggers, servers, actions and rules, without memory, files or the secrets that Foyer knows.`}</p>
        <TextField name="name" label={t`Name`} placeholder="our-setup" required />
        <TextField name="description" label={t`What it is for`} />
        {exported.data && (
          <>
            <Notice tone="good">{t`Read it before you share it: Foyer cannot know a password that was typed into a skill or a prompt.`}</Notice>
            <Warnings warnings={exported.data.warnings} />
          </>
        )}
        <Submit icon={Download}>{t`Save as a zip file`}</Submit>
      </Form>
    </Dialog>
  );
}

async function zipOf(files: Output<"exportRecipe">["files"]): Promise<Blob> {
  const { zipSync } = await import("fflate");
  const entries = files.map(({ path, data }) => [
    path,
    Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)),
  ]);
  return new Blob([new Uint8Array(zipSync(Object.fromEntries(entries)))]);
}
