import type { ReactNode } from "react";
import { type Input, type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Notice } from "../../kit/status.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { ChatsField, chatsIn, INTERNAL, useSkillChats } from "./chats-field.tsx";
import { Files, Origin, revealed, Warnings } from "./files.tsx";
import { SourceForm } from "./source-form.tsx";

export function InstallDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace_id = useWorkspace();
  const look = useFoyerMutation("previewSkill");
  return (
    <Dialog
      title={look.data ? t`Install ${look.data.name}?` : t`Install a skill`}
      isWide={look.isSuccess}
      onClose={onClose}
    >
      <div hidden={look.isSuccess} className="mb-0">
        <SourceForm onSource={(source) => look.mutateAsync({ ...source, workspace_id })}>
          <TextField name="name" label={t`Name`} placeholder={t`Its own`} />
        </SourceForm>
      </div>
      {look.isSuccess && (
        <Preview source={look.variables} skill={look.data} onBack={look.reset} onDone={onClose} />
      )}
    </Dialog>
  );
}

interface PreviewProps {
  readonly source: Input<"previewSkill">;
  readonly skill: Output<"previewSkill">;
  onBack(): void;
  onDone(): void;
}

function Preview({ source, skill, onBack, onDone }: PreviewProps): ReactNode {
  const { name, description, sha256, replaces } = skill;
  const install = useFoyerMutation("installSkill");
  const choices = useSkillChats();

  async function submit(values: Record<string, string>): Promise<void> {
    await install.mutateAsync({
      ...source,
      sha256,
      replace: replaces,
      chats: replaces ? undefined : chatsIn(values),
    });
    toast(t`${name} is installed.`);
    onDone();
  }

  return (
    <Form onSubmit={submit}>
      <div className="space-y-1">
        <p className="wrap-anywhere">{revealed(description)}</p>
        <p className="text-[13px] text-muted">
          <Origin {...skill} />
        </p>
      </div>
      <Notice>{t`Read it first: its text steers the agent in every chat that has it. Exactly this is installed, and it never updates by itself.`}</Notice>
      <Warnings warnings={skill.warnings} />
      <Files files={skill.files} />
      {replaces ? (
        <Notice tone="warn">{t`It takes the place of the skill of that name, in the same chats.`}</Notice>
      ) : (
        <ChatsField name="chats" label={t`Which chats have it`} choices={choices} initial={[INTERNAL]} />
      )}
      <Submit beside={<Button onClick={onBack}>{t`Back`}</Button>}>
        {replaces ? t`Replace it` : t`Install`}
      </Submit>
    </Form>
  );
}
