import { GraduationCap, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, Redirect } from "wouter";
import { type Input, type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { useAddressNames } from "../../kit/address.ts";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton, Dialog } from "../../kit/dialog.tsx";
import { SearchBox, TextField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { BackLink, List, Page, Row, Section } from "../../kit/layout.tsx";
import { matches } from "../../kit/search.ts";
import { Badge, Empty, Loaded, Notice, Paged } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import { ChatsField, chatsIn, INTERNAL, titleOf, useSkillChats } from "./chats-field.tsx";
import { Files, Origin, revealed, Warnings } from "./files.tsx";
import { pathOf, type Skill, Toggle } from "./skill.tsx";
import { SourceForm } from "./source-form.tsx";

const SEARCH_FROM = 8;

export default function Skills(): ReactNode {
  const query = useFoyerQuery("listSkills", { workspace_id: useWorkspace() });
  const [opened] = useAddressNames();
  const [isInstalling, setInstalling] = useState(false);

  if (opened) {
    const skill = query.data?.find(({ name }) => name === opened);
    return (
      <Loaded query={query}>
        {() => (skill ? <Detail key={skill.name} skill={skill} /> : <Redirect replace to="/skills" />)}
      </Loaded>
    );
  }
  return (
    <Page
      title={t`Skills`}
      about={t`Each teaches the agent one kind of task. None grants it a permission.`}
      actions={
        <Button look="primary" icon={Plus} onClick={() => setInstalling(true)}>{t`Install a skill`}</Button>
      }
    >
      <Loaded query={query}>{(skills) => <SkillList skills={skills} />}</Loaded>
      {isInstalling && <InstallDialog onClose={() => setInstalling(false)} />}
    </Page>
  );
}

function SkillList({ skills }: { skills: readonly Skill[] }): ReactNode {
  const [search, setSearch] = useState("");
  const found = skills.filter(({ name, description }) => matches(search, name, description));
  if (skills.length === 0)
    return (
      <Empty
        icon={GraduationCap}
        title={t`No skills yet`}
        next={t`Install one, or tell the agent after a task: “Save this as a skill.”`}
      />
    );

  return (
    <div className="space-y-4">
      {(skills.length >= SEARCH_FROM || search) && (
        <SearchBox label={t`Search skills`} value={search} onChange={setSearch} />
      )}
      {found.length === 0 ? (
        <p className="py-4 text-center text-muted">{t`No skill has those words.`}</p>
      ) : (
        <Paged items={found}>
          {(shown) => (
            <List>
              {shown.map((skill) => (
                <Entry key={skill.name} {...skill} />
              ))}
            </List>
          )}
        </Paged>
      )}
    </div>
  );
}

function Entry(skill: Skill): ReactNode {
  const { name, description, enabled, chats, problem, warnings } = skill;
  return (
    <Row
      icon={GraduationCap}
      title={
        <>
          <Link href={pathOf(skill)} className="link">
            {name}
          </Link>
          {!enabled && <Badge>{t`Disabled`}</Badge>}
          {!chats.includes(INTERNAL) && <Badge tone="accent">{t`Some chats only`}</Badge>}
          {warnings.length > 0 && <Badge tone="warn">{t`Has warnings`}</Badge>}
        </>
      }
      detail={description && <span className="line-clamp-2">{revealed(description)}</span>}
      actions={<Toggle {...skill} />}
    >
      {problem && <Notice tone="warn">{t`It is left out. ${problem}`}</Notice>}
    </Row>
  );
}

function Detail({ skill }: { skill: Skill }): ReactNode {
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

function InstallDialog({ onClose }: { onClose(): void }): ReactNode {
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
