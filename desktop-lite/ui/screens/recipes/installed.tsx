import { Blocks } from "lucide-react";
import type { ReactNode } from "react";
import { type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { Folded } from "../../kit/folded.tsx";
import { List, Row, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Badge, Notice } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { Origin } from "../skills/files.tsx";
import { type Installed, KINDS } from "./pieces.ts";

const STANDINGS = {
  unchanged: undefined,
  changed: <Badge tone="warn">{t`Changed since`}</Badge>,
  gone: <Badge>{t`Deleted since`}</Badge>,
};

export interface InstalledProps {
  readonly recipes: readonly Installed[];
  /** The one that has just been installed, whose notes are shown at once. */
  readonly newest?: string;
  onRemoved(): Promise<unknown>;
}

export function InstalledRecipes({ recipes, newest, onRemoved }: InstalledProps): ReactNode {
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
          <Paged items={recipes}>
            {(shown) => (
              <List>
                {shown.map((recipe) => (
                  <Entry
                    key={recipe.name}
                    recipe={recipe}
                    isOpen={recipe.name === newest}
                    onRemove={() => remove(recipe)}
                  />
                ))}
              </List>
            )}
          </Paged>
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
            {pieces.map(({ kind, name, standing }) => (
              <li key={`${kind} ${name}`} className="wrap-anywhere">
                <Badge>{KINDS[kind]}</Badge> {name} {STANDINGS[standing]}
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
