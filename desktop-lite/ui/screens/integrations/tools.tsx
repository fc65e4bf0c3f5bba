import { type ReactNode, useState } from "react";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Checkbox, SearchBox } from "../../kit/fields.tsx";
import { List, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { matches } from "../../kit/search.ts";
import { Badge, Loaded } from "../../kit/status.tsx";
import { toast } from "../../kit/toast.tsx";
import { t } from "../../language/t.ts";
import type { Integration } from "./integration.tsx";

type Tool = Output<"listIntegrationTools">[number];

const PAGE_SIZE = 25;

/** Only for a server whose tools are known, since asking would otherwise start it. */
export function Tools({ integration: { id, personal } }: { integration: Integration }): ReactNode {
  const query = useFoyerQuery("listIntegrationTools", { id }, { live: false });
  const allow = useFoyerMutation("allowIntegrationTools");

  async function save(allowed: string[]): Promise<void> {
    await allow.mutateAsync({ id, allowed });
    await query.refetch();
    toast(t`Saved.`);
  }

  return (
    <Section title={t`Tools that work unasked`}>
      <p className="text-muted">
        {personal
          ? t`Ticked tools run without a question in your direct chat. The others are asked each time.`
          : t`Ticked tools run without a question for every member. The others are asked each time.`}
      </p>
      <Loaded query={query}>{(tools) => <Checklist tools={tools} onSave={save} />}</Loaded>
    </Section>
  );
}

/** A tick shows what is so, or what the person has just chosen. A server's claim ticks nothing by itself. */
function Checklist({
  tools,
  onSave,
}: {
  tools: readonly Tool[];
  onSave(names: string[]): Promise<void>;
}): ReactNode {
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [search, setSearch] = useState("");
  const isTicked = ({ name, allowed, fixed }: Tool): boolean => fixed || (choices.get(name) ?? allowed);
  const choose = (some: readonly Tool[], is: boolean): void =>
    setChoices(new Map([...choices, ...some.map(({ name }) => [name, is] as const)]));

  const ticked = tools.filter(isTicked);
  const readers = tools.filter((tool) => tool.read_only && !isTicked(tool));
  const found = tools.filter(({ name, description }) => matches(search, name, description));
  const save = (): Promise<void> =>
    onSave(ticked.filter(({ fixed }) => !fixed).map(({ name }) => name)).then(() => setChoices(new Map()));

  if (tools.length === 0) return <p>{t`The server has no tools.`}</p>;
  return (
    <>
      {tools.length > PAGE_SIZE / 2 && (
        <SearchBox label={t`Search tools`} value={search} onChange={setSearch} />
      )}
      {found.length === 0 && <p className="py-4 text-center text-muted">{t`No tool has those words.`}</p>}
      <Paged items={found} size={PAGE_SIZE}>
        {(shown) =>
          shown.length > 0 && (
            <List>
              {shown.map((tool) => (
                <Entry
                  key={tool.name}
                  tool={tool}
                  isTicked={isTicked(tool)}
                  onChange={(is) => choose([tool], is)}
                />
              ))}
            </List>
          )
        }
      </Paged>
      <div className="sticky bottom-0 flex flex-wrap items-center justify-end gap-2 bg-page py-2.5">
        <span className="mr-auto text-muted">{t`${ticked.length} of ${tools.length} ticked`}</span>
        {readers.length > 0 && (
          <Button onClick={() => choose(readers, true)}>{t`Tick the read-only ones`}</Button>
        )}
        <Button
          look="primary"
          disabled={tools.every((tool) => isTicked(tool) === tool.allowed)}
          onClick={save}
        >
          {t`Save`}
        </Button>
      </div>
    </>
  );
}

function Entry({
  tool,
  isTicked,
  onChange,
}: {
  tool: Tool;
  isTicked: boolean;
  onChange(is: boolean): void;
}): ReactNode {
  const { name, description, read_only, fixed } = tool;
  return (
    <li className="px-4 py-2.5">
      <Checkbox
        checked={isTicked}
        disabled={fixed}
        onChange={(event) => onChange(event.target.checked)}
        label={
          <>
            <span className="font-mono text-[13px] font-medium">{name}</span>{" "}
            {read_only && <Badge>{t`Says that it only reads`}</Badge>}{" "}
            {fixed && <Badge tone="accent">{t`Allowed by a wider rule`}</Badge>}
          </>
        }
        hint={
          description && (
            <span title={description} className="line-clamp-2">
              {description}
            </span>
          )
        }
      />
    </li>
  );
}
