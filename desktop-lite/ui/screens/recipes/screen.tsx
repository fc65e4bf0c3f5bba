import { Download, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Page } from "../../kit/layout.tsx";
import { Loaded, Notice } from "../../kit/status.tsx";
import { saveAs } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { Warnings } from "../skills/files.tsx";
import { Hub } from "./hub.tsx";
import { InstallDialog, type Offer } from "./install.tsx";
import { InstalledRecipes } from "./installed.tsx";

export default function Recipes(): ReactNode {
  // To tell what was changed since, the gateway reads every file that they added.
  const query = useFoyerQuery("listRecipes", { workspace_id: useWorkspace() }, { live: false });
  const [installing, setInstalling] = useState<{ offer?: Offer }>();
  const [isExporting, setExporting] = useState(false);
  const [newest, setNewest] = useState<string>();

  async function show(name: string): Promise<void> {
    setNewest(name);
    await query.refetch();
    setInstalling(undefined);
  }

  return (
    <Page
      title={t`Recipes`}
      about={t`Ready-made sets of skills, schedules, integrations and rules.`}
      actions={
        <>
          <Button icon={Download} onClick={() => setExporting(true)}>{t`Export…`}</Button>
          <Button icon={Plus} onClick={() => setInstalling({})}>{t`From git or a file`}</Button>
        </>
      }
    >
      <Loaded query={query}>
        {(recipes) => <InstalledRecipes recipes={recipes} newest={newest} onRemoved={query.refetch} />}
      </Loaded>
      <Hub
        installed={query.data?.map(({ name }) => name) ?? []}
        onOffer={(offer) => setInstalling({ offer })}
      />
      {installing && (
        <InstallDialog offer={installing.offer} onInstalled={show} onClose={() => setInstalling(undefined)} />
      )}
      {isExporting && <ExportDialog onClose={() => setExporting(false)} />}
    </Page>
  );
}

function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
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
