import { GraduationCap, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, Redirect } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { useAddressNames } from "../../kit/address.ts";
import { Button } from "../../kit/button.tsx";
import { SearchBox } from "../../kit/fields.tsx";
import { List, Page, Row } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { matches } from "../../kit/search.ts";
import { Badge, Empty, Loaded, Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { INTERNAL } from "./chats-field.tsx";
import { Detail } from "./detail.tsx";
import { revealed } from "./files.tsx";
import { InstallDialog } from "./install.tsx";
import { pathOf, type Skill, Toggle } from "./skill.tsx";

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
      <Loaded query={query}>{(skills) => <Shelf skills={skills} />}</Loaded>
      {isInstalling && <InstallDialog onClose={() => setInstalling(false)} />}
    </Page>
  );
}

function Shelf({ skills }: { skills: readonly Skill[] }): ReactNode {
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
