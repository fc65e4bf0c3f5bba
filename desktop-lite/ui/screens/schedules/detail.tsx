import { Pause, Pencil, Play, Trash2, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { BackLink } from "../../kit/back-link.tsx";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { Card, Facts, Page } from "../../kit/layout.tsx";
import { Loaded, Notice } from "../../kit/status.tsx";
import { formatTime } from "../../language/format.ts";
import { t } from "../../language/t.ts";
import { ScheduleEditor } from "./editor.tsx";
import { KINDS, type Schedule, StateBadge } from "./kinds.tsx";
import { Runs } from "./runs.tsx";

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
