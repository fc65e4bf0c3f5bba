import { type Chat, homeIdOf } from "../../core/chats/chats.ts";
import type { PersonQuery } from "../../core/data/person-query.ts";
import type { DataRules, SharedItem } from "../../core/data/rules.ts";
import type { Sweep } from "../../core/data/sweep.ts";
import type { Repositories } from "../../core/repositories.ts";
import { remove } from "./controls.ts";
import { type Definition, targetsOf } from "./definition.ts";
import type { ScheduleDeps } from "./deps.ts";

const HAS_UNSETTLED_POST = `EXISTS (SELECT 1 FROM schedule_posts CROSS JOIN outbox ON outbox.id = outbox_id
                                    WHERE run_id = schedule_runs.id AND outbox.state IN ('waiting', 'undelivered'))`;

const IS_OVER = `ended_at < @history AND NOT ${HAS_UNSETTLED_POST}`;

export function schedulesData(deps: ScheduleDeps): DataRules {
  const theirSchedules = "schedules WHERE author_id IN them";
  return {
    holdings: (person) => ({ schedules: person.count(theirSchedules) }),
    export: (person) => [
      {
        name: "schedules.jsonl",
        about: "Your reminders and other schedules.",
        lines: person.each<string>(`SELECT definition || char(10) FROM ${theirSchedules}`),
      },
    ],
    erase(person) {
      person.run(`UPDATE chats SET title = '' WHERE id IN (SELECT chat_id FROM ${theirSchedules})`);
      person.run(`DELETE FROM ${theirSchedules}`);
    },
    sweep: (sweep) => sweepRuns(sweep, deps),
    shared: { scopePrefix: "schedules", items: (person) => sharedItems(person, deps.repos) },
  };
}

/** Owners can list every schedule, but are not shown the text of one that stays in a direct chat. */
function sharedItems(person: PersonQuery, { chats, people }: Repositories): SharedItem[] {
  const rows = person.all<{ chatId: number; originId: number | null; definition: string }>(
    "SELECT chat_id AS chatId, origin_id AS originId, definition FROM schedules WHERE author_id IN them",
  );
  return rows.map(({ chatId, originId, definition: json }) => {
    const definition: Definition = JSON.parse(json);
    const { name, job } = definition;
    const postedIn = targetsOf(definition).map((target) => target.chatId);
    const isListed = chats.get(chatId).personId === null;
    const isOwners = ({ account }: Chat): boolean => account !== null && people.roleOf(account) === "owner";
    return {
      text: `${name}\n${"text" in job ? job.text : ""}`,
      postedIn,
      isSeenIn: (chat) => [originId, ...postedIn].includes(homeIdOf(chat)) || (isListed && isOwners(chat)),
    };
  });
}

async function sweepRuns(sweep: Sweep, scheduling: ScheduleDeps): Promise<void> {
  await sweep.each(
    {
      table: "schedules",
      where: `state = 'finished' AND planned_at < @history AND NOT EXISTS (
                SELECT 1 FROM schedule_runs WHERE schedule_id = schedules.id AND (${IS_OVER}) IS NOT TRUE)`,
    },
    (list) => {
      for (const id of JSON.parse(list)) remove(scheduling.schedules.get(id), scheduling);
    },
  );

  // The next run is told what the last one with a result said, however long ago that was.
  await sweep.remove({
    table: "schedule_runs",
    where: `${IS_OVER} AND EXISTS (SELECT 1 FROM schedule_runs AS later
                                   WHERE later.schedule_id = schedule_runs.schedule_id AND later.id > schedule_runs.id
                                     AND (later.state = 'done' OR schedule_runs.state != 'done'))`,
  });
}
