import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { BackLink } from "../../kit/back-link.tsx";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton, Dialog } from "../../kit/dialog.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { List, Page, Row, Section } from "../../kit/layout.tsx";
import { Badge, Loaded, Notice } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { ChatsField, chatsIn, titleOf, useSkillChats } from "./chats-field.tsx";
import { Files, Origin, revealed, Warnings } from "./files.tsx";
import { type Skill, Toggle } from "./skill.tsx";

export function Detail({ skill }: { skill: Skill }): ReactNode {
  const { name, workspace_id, description, enabled, problem, origin } = skill;
  const contents = useFoyerQuery("getSkill", { name, workspace_id }, { live: false });
  const remove = useFoyerMutation("removeSkill");
  return (
    <Page
      title={name}
      actions={
        <>
          <BackLink href="/skills" title={t`Skills`} />
          <Toggle {...skill} />
          <ConfirmButton
            look="danger"
            icon={Trash2}
            question={t`Remove ${name}?`}
            consequence={t`Its files are deleted. To keep them, disable it instead.`}
            verb={t`Remove`}
            onConfirm={() => remove.mutateAsync({ name, workspace_id })}
          >
            {t`Remove`}
          </ConfirmButton>
        </>
      }
    >
      <div className="space-y-2.5">
        <p className="wrap-anywhere">{revealed(description)}</p>
        {origin && (
          <p className="text-[13px] text-muted">
            <Origin {...origin} /> · <Time at={origin.installed_at} />{" "}
            {contents.data?.edited && <Badge tone="warn">{t`Changed since`}</Badge>}
          </p>
        )}
        {!enabled && <Notice>{t`It is disabled, so no chat has it.`}</Notice>}
        {problem && <Notice tone="warn">{t`It is left out. ${problem}`}</Notice>}
        <Warnings warnings={(contents.data ?? skill).warnings} />
      </div>
      <Chats {...skill} />
      <Loaded query={contents}>
        {({ files }) =>
          files.length > 0 && (
            <Section title={t`Files`}>
              <Files files={files} />
            </Section>
          )
        }
      </Loaded>
    </Page>
  );
}

function Chats({ name, workspace_id, chats }: Skill): ReactNode {
  const change = useFoyerMutation("changeSkill");
  const choices = useSkillChats();
  const [isChanging, setChanging] = useState(false);
  const close = (): void => setChanging(false);
  const titles = chats.map((value) =>
    titleOf(choices.find((choice) => choice.value === value) ?? { value, label: value }),
  );
  return (
    <>
      <List>
        <Row
          title={t`Which chats have it`}
          detail={titles.join(", ")}
          actions={<Button onClick={() => setChanging(true)}>{t`Choose chats…`}</Button>}
        />
      </List>
      {isChanging && (
        <Dialog title={name} onClose={close}>
          <Form
            onSubmit={(values) =>
              change.mutateAsync({ name, workspace_id, chats: chatsIn(values) }).then(close)
            }
          >
            <ChatsField name="chats" label={t`Which chats have it`} choices={choices} initial={chats} />
            <Submit>{t`Save`}</Submit>
          </Form>
        </Dialog>
      )}
    </>
  );
}
