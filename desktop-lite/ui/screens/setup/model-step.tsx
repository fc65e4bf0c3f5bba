import { Cpu, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton, Dialog } from "../../kit/dialog.tsx";
import { List, Row } from "../../kit/layout.tsx";
import { Badge } from "../../kit/status.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { type Model, ModelForm } from "./model-form.tsx";
import { Step, type StepProps } from "./step.tsx";

export function ModelStep({ setup: { models }, next }: StepProps): ReactNode {
  const [editing, setEditing] = useState<Model | "new">();
  const close = (): void => setEditing(undefined);
  const taken = models.map(({ id }) => id);

  if (models.length === 0) {
    return (
      <Step
        title={t`Choose a model`}
        about={t`Foyer has a short conversation with it, and saves it only if that works.`}
      >
        <ModelForm taken={taken} onSaved={next} />
      </Step>
    );
  }
  return (
    <Step
      title={t`Your models`}
      about={t`The first is the default. In a chat, \`!model\` switches to another.`}
    >
      <List>
        {models.map((model, index) => (
          <ModelRow key={model.id} model={model} isDefault={index === 0} onEdit={() => setEditing(model)} />
        ))}
      </List>
      <Button icon={Plus} onClick={() => setEditing("new")}>{t`Add a model`}</Button>
      {editing && (
        <Dialog title={editing === "new" ? t`Add a model` : editing.id} onClose={close}>
          <ModelForm
            taken={taken}
            saved={editing === "new" ? undefined : editing}
            onSaved={() => {
              close();
              toast(t`The model answers, and is saved.`);
            }}
          />
        </Dialog>
      )}
    </Step>
  );
}

function ModelRow({
  model,
  isDefault,
  onEdit,
}: {
  model: Model;
  isDefault: boolean;
  onEdit(): void;
}): ReactNode {
  const remove = useFoyerMutation("removeModel");
  const { id } = model;
  return (
    <Row
      icon={Cpu}
      title={
        <>
          {id}
          {isDefault && <Badge tone="accent">{t`Default model`}</Badge>}
        </>
      }
      detail={`${model.model} · ${new URL(model.base_url).host}`}
      actions={
        <>
          <Button onClick={onEdit}>{t`Change…`}</Button>
          <ConfirmButton
            look="quiet"
            icon={Trash2}
            label={t`Remove ${id}`}
            question={t`Remove ${id}?`}
            consequence={t`Its settings and its key are deleted.`}
            verb={t`Remove the model`}
            onConfirm={() => remove.mutateAsync({ id })}
          />
        </>
      }
    />
  );
}
