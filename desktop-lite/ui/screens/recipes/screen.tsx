import { Blocks, Download, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { type Output, useClient, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton, Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { saveAs } from "../../kit/files.ts";
import { beside, Folded, Form, Submit } from "../../kit/form.tsx";
import { Page, Row, Section } from "../../kit/layout.tsx";
import { Badge, Empty, Loaded, Notice, PagedList } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { Origin, Warnings } from "../skills/files.tsx";
import { InstallDialog, type Installed, KINDS, type Offer } from "./install.tsx";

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
        <p className="text-muted">{t`It holds the instructions, skills, schedules, triggers, servers, APIs, actions and rules, without memory, files or the secrets that Foyer knows.`}</p>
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

function Hub({
  installed,
  onOffer,
}: {
  installed: readonly string[];
  onOffer(offer: Offer): void;
}): ReactNode {
  const client = useClient();
  const workspace_id = useWorkspace();
  const usual = useFoyerQuery("browseRecipes", {}, { live: false });
  const other = useFoyerMutation("browseRecipes");
  const [isChoosing, setChoosing] = useState(false);
  const hub = other.isSuccess ? other.variables.hub : undefined;
  const close = (): void => setChoosing(false);

  async function look(source: string): Promise<void> {
    const order = { source, hub, workspace_id };
    onOffer({ order, recipe: await client.call("previewRecipe", order) });
  }

  return (
    <Section
      title={other.data?.source ?? t`From the hub`}
      actions={
        other.isSuccess ? (
          <Button look="quiet" onClick={other.reset}>{t`The usual hub`}</Button>
        ) : (
          <Button look="quiet" onClick={() => setChoosing(true)}>{t`Another hub…`}</Button>
        )
      }
    >
      <Loaded query={other.isSuccess ? { ...usual, data: other.data } : usual}>
        {({ recipes }) =>
          recipes.length === 0 ? (
            <Empty
              icon={Blocks}
              title={t`This hub lists no recipes`}
              next={t`Try another, or install one from git or a file.`}
            />
          ) : (
            <PagedList items={recipes}>
              {({ name, description }) => (
                <Row
                  key={name}
                  icon={Blocks}
                  title={name}
                  detail={description}
                  actions={
                    installed.includes(name) ? (
                      <Badge tone="good">{t`Installed`}</Badge>
                    ) : (
                      <Button onClick={() => look(name)}>{t`Install…`}</Button>
                    )
                  }
                />
              )}
            </PagedList>
          )
        }
      </Loaded>
      {isChoosing && (
        <Dialog title={t`Another hub`} onClose={close}>
          <Form onSubmit={(values) => other.mutateAsync({ hub: values.hub }).then(close, beside("hub"))}>
            <TextField
              name="hub"
              label={t`Address`}
              hint={t`A git address, or the full path of a folder on the server.`}
              required
            />
            <Submit>{t`Look at it`}</Submit>
          </Form>
        </Dialog>
      )}
    </Section>
  );
}

const STANDINGS = {
  unchanged: undefined,
  changed: <Badge tone="warn">{t`Changed since`}</Badge>,
  gone: <Badge>{t`Deleted since`}</Badge>,
};

interface InstalledProps {
  readonly recipes: readonly Installed[];
  /** The one that has just been installed, whose notes are shown at once. */
  readonly newest?: string;
  onRemoved(): Promise<unknown>;
}

function InstalledRecipes({ recipes, newest, onRemoved }: InstalledProps): ReactNode {
  const removal = useFoyerMutation("removeRecipe");

  async function remove({ name, workspace_id }: Installed): Promise<void> {
    await removal.mutateAsync({ name, workspace_id });
    await onRemoved();
    toast(t`${name} is removed.`);
  }

  return (
    <>
      {removal.data && removal.data.kept.length > 0 && (
        <Kept kept={removal.data.kept} onClose={removal.reset} />
      )}
      {recipes.length > 0 && (
        <Section title={t`Installed`}>
          <PagedList items={recipes}>
            {(recipe) => (
              <Entry
                key={recipe.name}
                recipe={recipe}
                isOpen={recipe.name === newest}
                onRemove={() => remove(recipe)}
              />
            )}
          </PagedList>
        </Section>
      )}
    </>
  );
}

function Entry({
  recipe,
  isOpen,
  onRemove,
}: {
  recipe: Installed;
  isOpen: boolean;
  onRemove(): Promise<void>;
}): ReactNode {
  const { name, description, state, notes, pieces, installed_at } = recipe;
  return (
    <Row
      icon={Blocks}
      title={
        <>
          {name} {state !== "installed" && <Badge tone="bad">{t`Incomplete`}</Badge>}
          {pieces.some(({ standing }) => standing !== "unchanged") && STANDINGS.changed}
        </>
      }
      detail={description}
      actions={
        <ConfirmButton
          look="danger"
          question={t`Remove ${name}?`}
          consequence={t`What it added is taken back, with its sign-ins and the history of its runs. What you have changed since stays.`}
          verb={t`Remove`}
          onConfirm={onRemove}
        >
          {t`Remove`}
        </ConfirmButton>
      }
    >
      <div className="sm:pl-12">
        <Folded title={t`What it added`} key={String(isOpen)} startsOpen={isOpen}>
          {notes && <Notice tone="accent">{notes.trim()}</Notice>}
          <ul className="space-y-1.5">
            {pieces.map((piece) => (
              <li key={`${piece.kind} ${piece.name}`} className="wrap-anywhere">
                <Badge>{KINDS[piece.kind]}</Badge> <PieceName {...piece} /> {STANDINGS[piece.standing]}
              </li>
            ))}
          </ul>
          <p className="text-[13px] text-muted">
            <Origin {...recipe} /> · <Time at={installed_at} />
          </p>
        </Folded>
      </div>
    </Row>
  );
}

/** It leads to the page on which the piece is tried and changed. */
function PieceName({ kind, name, standing, schedule_id }: Installed["pieces"][number]): ReactNode {
  const webhooks = useFoyerQuery("listWebhooks", {}, { enabled: kind === "trigger", live: false }).data;
  const isWebhook = kind === "trigger" && webhooks?.some((webhook) => webhook.name === name.toLowerCase());
  const href = isWebhook
    ? `/webhooks/${name.toLowerCase()}`
    : schedule_id !== null && `/schedules/${schedule_id}`;
  if (!href || standing === "gone") return name;
  return (
    <Link href={href} className="link">
      {name}
    </Link>
  );
}

function Kept({ kept, onClose }: Pick<Output<"removeRecipe">, "kept"> & { onClose(): void }): ReactNode {
  return (
    <Notice tone="warn" action={<Button onClick={onClose}>{t`Dismiss`}</Button>}>
      <p className="font-medium">{t`These were kept:`}</p>
      <ul>
        {kept.map(({ kind, name, reason }) => (
          <li key={`${kind} ${name}`}>
            {KINDS[kind]} {name}: {reason}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
