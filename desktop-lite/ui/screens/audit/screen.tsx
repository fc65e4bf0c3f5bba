import { Download, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Input, useClient, useFoyerPages, useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { SearchBox } from "../../kit/fields.tsx";
import { List, Page } from "../../kit/layout.tsx";
import { MorePages } from "../../kit/paging.tsx";
import { Empty, Loaded } from "../../kit/status.tsx";
import { saveAs } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { AuditEntry, DECISIONS } from "./entry.tsx";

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
