import { CalendarClock, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useRoute } from "wouter";
import { useFoyerPages } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Checkbox } from "../../kit/fields.tsx";
import { List, Page, Row } from "../../kit/layout.tsx";
import { Empty, Loaded, MorePages } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { ScheduleDetail } from "./detail.tsx";
import { KINDS, type Schedule, ScheduleEditor, StateBadge } from "./editor.tsx";

const PAGE_SIZE = 50;

export default function Schedules(): ReactNode {
  const [, opened] = useRoute("/schedules/:id");
  return opened ? <ScheduleDetail key={opened.id} id={Number(opened.id)} /> : <ScheduleList />;
}

function ScheduleList(): ReactNode {
  const { is_owner } = useMe();
  const [withFinished, setWithFinished] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const query = useFoyerPages(
    "listSchedules",
    { limit: PAGE_SIZE, finished: String(withFinished) },
    (page) => (page.length === PAGE_SIZE ? { after: page.at(-1)?.id } : undefined),
    { keepPrevious: true },
  );

  return (
    <Page
      title={t`Schedules`}
      about={t`Digests, reminders and monitors, with every run on record.`}
      actions={
        is_owner && (
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>{t`New schedule`}</Button>
        )
      }
    >
      <Loaded query={query}>
        {({ pages }) =>
          pages.flat().length === 0 ? (
            <Empty
              icon={CalendarClock}
              title={t`Nothing is scheduled`}
              next={t`Tell the agent, in any chat: “Every weekday at 9, post a digest of #eng here.”`}
            />
          ) : (
            <List>
              {pages.flat().map((schedule) => (
                <ScheduleRow key={schedule.id} schedule={schedule} />
              ))}
            </List>
          )
        }
      </Loaded>
      <MorePages query={query} />
      <Checkbox
        label={t`Also show those that have no further runs`}
        checked={withFinished}
        onChange={({ target }) => setWithFinished(target.checked)}
      />
      {isAdding && <ScheduleEditor onClose={() => setAdding(false)} />}
    </Page>
  );
}

function ScheduleRow({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, name, kind, rule, to_titles, next_runs } = schedule;
  return (
    <Row
      icon={KINDS[kind].icon}
      title={
        <>
          <Link href={`/schedules/${id}`} className="hover:underline">
            {name}
          </Link>
          <StateBadge schedule={schedule} />
        </>
      }
      detail={`${rule} → ${to_titles.join(", ")}`}
      actions={
        next_runs[0] && (
          <span className="text-xs text-muted">
            <Time at={next_runs[0]} />
          </span>
        )
      }
    />
  );
}
