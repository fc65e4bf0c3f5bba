import { ChevronRight, Download, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Input, type Output, useClient, useFoyerPages, useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button, saveAs } from "../../kit/button.tsx";
import { SearchBox } from "../../kit/fields.tsx";
import { Facts, List, Page } from "../../kit/layout.tsx";
import { Badge, Empty, Loaded, MorePages, Notice, type Tone } from "../../kit/status.tsx";
import { CodeBlock, Time } from "../../kit/text.tsx";
import { formatTime } from "../../language/format.ts";
import { t } from "../../language/t.ts";

const PAGE_SIZE = 50;

export default function Audit(): ReactNode {
  const { is_owner } = useMe();
  const client = useClient();
  const people = useFoyerQuery("listPeople", {}, { enabled: is_owner, live: false }).data ?? [];
  const groups = useFoyerQuery("listGroups", {}, { enabled: is_owner, live: false }).data ?? [];
  const [chosen, setChosen] = useState<Input<"exportAudit">>({});
  const [scope, setScope] = useState("");

  const filter = { ...chosen, scope: scope.trim() ? `*${scope.trim().slice(0, 98)}*` : undefined };
  const isFiltered = Object.values(filter).some(Boolean);
  const query = useFoyerPages(
    "listAudit",
    { ...filter, limit: PAGE_SIZE },
    (page) => (page.length === PAGE_SIZE ? { before: page.at(-1)?.id } : undefined),
    // A filter that few rows match reads the whole log.
    { keepPrevious: true, live: !isFiltered },
  );

  async function download(): Promise<void> {
    const lines: string[] = [];
    for await (const entry of client.lines("exportAudit", filter)) lines.push(`${JSON.stringify(entry)}\n`);
    saveAs("audit.jsonl", new Blob(lines));
  }

  function picker(
    key: "who" | "chat" | "decision",
    all: string,
    options: (readonly [string, string])[],
  ): ReactNode {
    return (
      <select
        aria-label={all}
        className="control"
        onChange={({ target }) => setChosen({ ...chosen, [key]: target.value || undefined })}
      >
        {[["", all], ...options].map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    );
  }

  return (
    <Page
      title={t`Audit`}
      about={
        is_owner
          ? t`Every tool call and every decision, newest first.`
          : t`What was done in your name, newest first.`
      }
      actions={is_owner && <Button icon={Download} onClick={download}>{t`Export the log`}</Button>}
    >
      <div className="grid grid-cols-2 gap-2 md:grid-cols-4">
        <SearchBox label={t`Search scopes`} value={scope} onChange={setScope} />
        {picker(
          "decision",
          t`Any decision`,
          Object.entries(DECISIONS).map(([value, { title }]) => [value, title]),
        )}
        {is_owner &&
          picker(
            "who",
            t`Any person`,
            people.flatMap(({ address, name }) => (name === null ? [] : [[address, `${name} (${address})`]])),
          )}
        {is_owner &&
          picker(
            "chat",
            t`Any chat`,
            groups.flatMap(({ address, title }) => (title ? [[address, title]] : [])),
          )}
      </div>
      <Loaded query={query}>
        {({ pages }) =>
          pages.flat().length === 0 ? (
            <Empty
              icon={ScrollText}
              title={isFiltered ? t`No entry matches` : t`No tool has been called yet`}
              next={
                isFiltered
                  ? t`Try a wider filter.`
                  : t`Ask the agent to read or save something, and it shows here.`
              }
            />
          ) : (
            <List>
              {pages.flat().map((entry) => (
                <AuditEntry key={entry.id} entry={entry} />
              ))}
            </List>
          )
        }
      </Loaded>
      <MorePages query={query} />
    </Page>
  );
}

type Entry = Output<"listAudit">[number];

const DECISIONS: Readonly<Record<Entry["decision"], { title: string; tone: Tone }>> = {
  allowed: { title: t`Ran`, tone: "good" },
  denied: { title: t`Blocked`, tone: "bad" },
  asked: { title: t`Asked`, tone: "warn" },
  approved: { title: t`Allowed`, tone: "accent" },
  declined: { title: t`Denied`, tone: "bad" },
  expired: { title: t`Expired`, tone: "neutral" },
  cancelled: { title: t`Cancelled`, tone: "neutral" },
  refused: { title: t`Not theirs to decide`, tone: "bad" },
  invalid: { title: t`Invalid call`, tone: "neutral" },
};

function AuditEntry({ entry }: { entry: Entry }): ReactNode {
  const { at, asker, chat, tool, needs, decision, outcome } = entry;
  const [isOpen, setOpen] = useState(false);
  const [need] = needs;
  return (
    <li>
      <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex list-none items-start gap-2 px-4 py-2.5 -outline-offset-2">
          <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
          <span className="min-w-0 flex-1">
            <span className="block truncate font-mono text-[13px]">
              {need?.scope ?? tool} <span className="text-muted">{need?.resource}</span>
            </span>
            <span className="block truncate text-xs text-muted">
              <bdi>{asker.name || asker.address}</bdi> ·{" "}
              <bdi>{chat.address === asker.address ? t`Direct chat` : chat.title}</bdi> · <Time at={at} />
            </span>
          </span>
          {outcome === "error" ? (
            <Badge tone="bad">{t`Ran and failed`}</Badge>
          ) : (
            <Badge tone={DECISIONS[decision].tone}>{DECISIONS[decision].title}</Badge>
          )}
        </summary>
        {isOpen && <Particulars entry={entry} />}
      </details>
    </li>
  );
}

function Particulars({ entry }: { entry: Entry }): ReactNode {
  const facts = [
    [t`Time`, formatTime(entry.at)],
    [t`Asker`, [entry.asker.address, entry.token].filter(Boolean).join(" · ")],
    [t`Place`, [entry.chat.address, entry.chat.thread].filter(Boolean).join(":")],
    [t`Tool`, entry.tool],
    [t`Needs`, entry.needs.map(({ scope, resource }) => `${scope} ${resource}`).join("\n")],
    [t`Decided by`, [entry.decided_by, entry.approval_id].filter(Boolean).join(" · ")],
  ] as const;
  return (
    <div className="space-y-3 px-4 pb-4 sm:pl-10">
      <Facts facts={facts} />
      {entry.private ? (
        <Notice>{t`This stayed in the asker's direct chat, so only they see its text.`}</Notice>
      ) : (
        <CodeBlock text={JSON.stringify(entry.arguments, null, 2)} />
      )}
      {entry.problem && <Notice tone="warn">{entry.problem}</Notice>}
      {entry.outcome === "unknown" && <Notice>{t`It is still running, or was interrupted.`}</Notice>}
    </div>
  );
}
