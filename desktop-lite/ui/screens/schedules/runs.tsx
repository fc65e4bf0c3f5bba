import { History } from "lucide-react";
import type { ReactNode } from "react";
import { type Output, useFoyerPages } from "../../../client/hooks.ts";
import { List, Row, Section } from "../../kit/layout.tsx";
import { Markdown } from "../../kit/markdown.tsx";
import { MorePages } from "../../kit/paging.tsx";
import { Badge, Empty, Loaded, Notice } from "../../kit/status.tsx";
import { formatTime } from "../../language/format.ts";
import { t } from "../../language/t.ts";
import type { Schedule } from "./kinds.tsx";

type Run = Output<"listScheduleRuns">[number];

const PAGE_SIZE = 20;

const STATES: Readonly<Record<Run["state"], ReactNode>> = {
  starting: <Badge tone="accent">{t`Under way`}</Badge>,
  running: <Badge tone="accent">{t`Under way`}</Badge>,
  parked: <Badge tone="warn">{t`Waits for approval`}</Badge>,
  done: <Badge tone="good">{t`Ran`}</Badge>,
  silent: <Badge>{t`Nothing to report`}</Badge>,
  failed: <Badge tone="bad">{t`Ran and failed`}</Badge>,
  missed: <Badge tone="warn">{t`Missed`}</Badge>,
};

export function Runs({ schedule: { id, timezone } }: { schedule: Schedule }): ReactNode {
  const query = useFoyerPages("listScheduleRuns", { id, limit: PAGE_SIZE }, (page) =>
    page.length === PAGE_SIZE ? { before: page.at(-1)?.id } : undefined,
  );
  return (
    <Section title={t`Run history`}>
      <Loaded query={query}>
        {({ pages }) =>
          pages.flat().length === 0 ? (
            <Empty
              icon={History}
              title={t`It has not run yet`}
              next={t`Press “Run now” to see what it posts.`}
            />
          ) : (
            <List>
              {pages.flat().map((run) => (
                <RunRow key={run.id} run={run} timezone={timezone} />
              ))}
            </List>
          )
        }
      </Loaded>
      <MorePages query={query} />
    </Section>
  );
}

function RunRow({
  run: { state, due_at, occurrences, problem, posts },
  timezone,
}: {
  run: Run;
  timezone: string;
}): ReactNode {
  return (
    <Row
      title={formatTime(due_at, timezone)}
      detail={occurrences > 1 && t`${occurrences} times, from then on`}
      actions={STATES[state]}
    >
      {(problem || posts.length > 0) && (
        <div className="space-y-2">
          {problem && <Notice tone="warn">{problem}</Notice>}
          {posts.map((post) => (
            <Post key={post.outbox_id} {...post} />
          ))}
        </div>
      )}
    </Row>
  );
}

function Post({ to_title, state, problem, text }: Run["posts"][number]): ReactNode {
  const fate = {
    delivered: t`Delivered to ${to_title}`,
    waiting: t`On its way to ${to_title}`,
    undelivered: t`Not delivered to ${to_title}`,
  };
  return (
    <details className="space-y-2">
      <summary className={state === "undelivered" ? "text-bad" : "text-muted"}>{fate[state]}</summary>
      {problem && <Notice tone="warn">{problem}</Notice>}
      <div className="rounded-lg border p-3">
        {text ? <Markdown text={text} /> : t`It is in someone else's direct chat.`}
      </div>
    </details>
  );
}
