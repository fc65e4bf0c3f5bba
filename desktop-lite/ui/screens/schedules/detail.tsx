import { History, Pause, Pencil, Play, Trash2, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { type Output, useFoyerMutation, useFoyerPages, useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { BackLink, Card, Facts, List, Page, Row, Section } from "../../kit/layout.tsx";
import { Markdown } from "../../kit/markdown.tsx";
import { Badge, Empty, Loaded, MorePages, Notice } from "../../kit/status.tsx";
import { formatTime } from "../../language/format.ts";
import { t } from "../../language/t.ts";
import { KINDS, type Schedule, ScheduleEditor, StateBadge } from "./editor.tsx";

export function ScheduleDetail({ id }: { id: number }): ReactNode {
  const query = useFoyerQuery("getSchedule", { id });
  return (
    <Page
      title={query.data?.name ?? t`Schedules`}
      about={query.data?.rule}
      actions={
        <>
          <BackLink href="/schedules" title={t`All schedules`} />
          {query.data && <Controls schedule={query.data} />}
        </>
      }
    >
      <Loaded query={query}>
        {(schedule) => (
          <>
            {schedule.pause_reason && <Notice tone="bad">{schedule.pause_reason}</Notice>}
            <Particulars schedule={schedule} />
            <Runs schedule={schedule} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Particulars({ schedule }: { schedule: Schedule }): ReactNode {
  const { kind, text, chats, action, to_titles, next_runs, timezone, author, allow } = schedule;
  return (
    <Card>
      <Facts
        facts={[
          [
            t`Next runs`,
            next_runs.map((at) => formatTime(at, timezone)).join("\n") || <StateBadge schedule={schedule} />,
          ],
          [t`What it posts`, KINDS[kind].title],
          [t`Groups to cover`, chats?.join(", ")],
          [t`Wording`, text],
          [t`Action to run`, action?.join(" ")],
          [t`Where it posts`, to_titles.join(", ")],
          [t`Needs`, allow.map(({ scope, resource }) => `${scope} ${resource}`).join("\n")],
          [t`Acts as`, `${author.name} (${author.address})`],
        ]}
      />
    </Card>
  );
}

function Controls({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, name, state } = schedule;
  const [, navigate] = useLocation();
  const [isEditing, setEditing] = useState(false);
  const run = useFoyerMutation("runSchedule");
  const pause = useFoyerMutation("pauseSchedule");
  const resume = useFoyerMutation("resumeSchedule");
  const remove = useFoyerMutation("deleteSchedule");
  return (
    <>
      <Button icon={Zap} onClick={() => run.mutateAsync({ id })}>{t`Run now`}</Button>
      {state === "active" && (
        <Button icon={Pause} onClick={() => pause.mutateAsync({ id })}>{t`Pause`}</Button>
      )}
      {state === "paused" && (
        <Button icon={Play} onClick={() => resume.mutateAsync({ id })}>{t`Resume`}</Button>
      )}
      {useMe().is_owner && !schedule.private && (
        <Button icon={Pencil} label={t`Edit the schedule`} onClick={() => setEditing(true)} />
      )}
      <ConfirmButton
        look="danger"
        icon={Trash2}
        label={t`Delete the schedule`}
        question={t`Delete the schedule “${name}”?`}
        consequence={t`Its history goes with it, and a run that is under way is cancelled.`}
        verb={t`Delete the schedule`}
        onConfirm={() => remove.mutateAsync({ id }).then(() => navigate("/schedules"))}
      />
      {isEditing && <ScheduleEditor before={schedule} onClose={() => setEditing(false)} />}
    </>
  );
}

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

function Runs({ schedule: { id, timezone } }: { schedule: Schedule }): ReactNode {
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
