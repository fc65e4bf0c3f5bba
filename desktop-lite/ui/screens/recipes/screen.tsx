import { Download, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Page } from "../../kit/layout.tsx";
import { Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { ExportDialog } from "./export.tsx";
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
