/** Finds tasks. It keeps nothing of its own, so what is erased or swept elsewhere is gone here too. */

import { UNFINISHED } from "../../core/data/sweep.ts";
import { paced } from "../../core/pacing.ts";
import type { Store } from "../../core/store/store.ts";

export const TASK_STATES = ["queued", "running", "waiting", "done", "failed", "stopped"] as const;
export const SOURCES = ["group", "direct", "schedule", "watch", "webhook"] as const;
export const RATINGS = ["up", "down"] as const;

export interface Viewer {
  /** Without one, no direct chat is seen. */
  readonly personId?: number;
  readonly isOwner: boolean;
}

export interface TaskFilter {
  readonly ids?: readonly number[];
  readonly beforeId?: number;
  readonly since?: number;
  readonly until?: number;
  readonly askerId?: number;
  /** With the runs that work for it, or post only there. */
  readonly chatId?: number;
  readonly source?: Task["source"];
  /** `active` is any that has not ended. */
  readonly state?: Task["state"] | "active";
  readonly rating?: (typeof RATINGS)[number];
  /** Words that are all in one of its messages. */
  readonly search?: string;
}

export interface Task {
  readonly id: number;
  readonly askerId: number;
  readonly chatId: number;
  readonly source: (typeof SOURCES)[number];
  /** The title of the chat that it was asked in, or that its schedule works for. */
  readonly chatTitle: string | null;
  readonly scheduleId: number | null;
  readonly runId: number | null;
  /** The start of its question, or the name of its schedule or its action. */
  readonly title: string;
  readonly state: (typeof TASK_STATES)[number];
  /** Why it failed, or why its run posted nothing. */
  readonly problem: string | null;
  readonly createdAt: number;
  /** When a turn of it last ended. */
  readonly endedAt: number | null;
  readonly tokens: number;
  readonly usd: number;
  readonly up: number;
  readonly down: number;
}

/** How many turns one query looks at, so that no search or report holds up the process. */
const WINDOW = 4000;
const TITLE_LENGTH = 300;
const MAX_WORDS = 10;

/** Each first turn as `task`, with the chat whose audience it has as `home`, and its `run` if a schedule began it. */
export const TASKS = `turns AS task
  CROSS JOIN sessions ON sessions.id = task.session_id
  CROSS JOIN chats AS chat ON chat.id = sessions.chat_id
  CROSS JOIN chats AS home ON home.id = coalesce(chat.unattended ->> 'standsFor', chat.unattended ->> 'postsTo', chat.id)
  LEFT JOIN schedule_runs AS run ON task.handler = 'schedule' AND run.id = CAST(sessions.thread AS INTEGER)`;

/** The agent's work and declared actions. Other commands, an app's calls and learning are no tasks. */
export const IS_TASK = `task.origin_id IS NULL AND coalesce(task.handler, 'schedule') = 'schedule'
  AND (task.call IS NULL OR task.call ->> 'name' GLOB 'action_*')`;

const ITS_TURNS = "(SELECT task.id UNION ALL SELECT id FROM turns WHERE origin_id = task.id)";
const IS_ACTIVE = `task.id IN ${UNFINISHED}`;
const QUESTION = "FROM messages WHERE turn_id = task.id AND author IS NOT NULL";

function ofLastTurn(column: "state" | "result"): string {
  return `coalesce((SELECT ${column} FROM turns WHERE origin_id = task.id AND helper_of IS NULL ORDER BY id DESC),
                   task.${column})`;
}

/** A turn that is still parked when its task is over had its wait cancelled. A run can fail after its turn is done. */
export const STATE = `CASE
  WHEN ${IS_ACTIVE} THEN CASE
    WHEN task.state = 'queued' THEN 'queued'
    WHEN EXISTS (SELECT 1 FROM turns WHERE id IN ${ITS_TURNS} AND ended_at IS NULL)
     AND NOT EXISTS (SELECT 1 FROM waits WHERE turn_id IN ${ITS_TURNS} AND state = 'pending' AND request -> '$.calls[0]' NOT NULL)
    THEN 'running' ELSE 'waiting' END
  ELSE CASE ${ofLastTurn("state")}
    WHEN 'done' THEN iif(run.state = 'failed', 'failed', 'done') WHEN 'failed' THEN 'failed' ELSE 'stopped' END END`;

const SOURCE = `CASE
  WHEN task.handler IS NULL THEN iif(chat.person_id IS NULL, 'group', 'direct')
  WHEN chat.unattended ->> 'watches' THEN 'watch'
  WHEN (SELECT trigger FROM schedules WHERE id = run.schedule_id) IS NOT NULL THEN 'webhook' ELSE 'schedule' END`;

/** A direct chat is its person's, though a schedule that posts there is also its author's. A named token's sessions are its holder's. */
const IS_VISIBLE = `(coalesce(home.person_id, @me) = @me OR chat.unattended ->> 'postsTo' AND task.asker_id = @me)
  AND (sessions.token_id IS NULL OR (SELECT is_companion FROM tokens WHERE id = sessions.token_id))
  AND task.id > home.tasks_aside_through`;

/** A task goes with its question or its run, however that went. */
const IS_KEPT = `(iif(task.handler IS NULL, task.call IS NOT NULL OR EXISTS (SELECT 1 ${QUESTION}), run.id IS NOT NULL)
  OR ${IS_ACTIVE})`;

const CONDITIONS: Readonly<Record<Exclude<keyof TaskFilter, "beforeId">, string>> = {
  ids: "task.id IN (SELECT value FROM json_each(@ids))",
  askerId: "task.asker_id = @askerId",
  since: "+task.created_at >= @since",
  until: "+task.created_at < @until",
  chatId: "home.id = @chatId",
  source: `${SOURCE} = @source`,
  state: `${STATE} = @state`,
  rating:
    "task.id IN (SELECT task_id FROM feedback WHERE rating = @rating AND task_id BETWEEN @first AND @last)",
  search: `task.id IN (
    SELECT (SELECT coalesce(origin_id, id) FROM turns WHERE id = turn_id) FROM messages
    WHERE (turn_id BETWEEN @first AND @last OR turn_id IN (SELECT id FROM turns WHERE origin_id BETWEEN @first AND @last))
      AND lower(text) GLOB @search ->> 0 AND NOT EXISTS (SELECT 1 FROM json_each(@search) WHERE lower(text) NOT GLOB value))`,
};

/** A schedule that has other readers now has another chat, and its present name is not for those of the old one. */
const COLUMNS = `task.id, task.asker_id AS askerId, chat.id AS chatId, ${SOURCE} AS source,
  iif(home.unattended IS NULL AND home.person_id IS NULL, home.title, NULL) AS chatTitle,
  run.schedule_id AS scheduleId, run.id AS runId, ${STATE} AS state, task.created_at AS createdAt,
  coalesce(iif(task.handler IS NULL,
    coalesce(substr(task.call ->> 'name', length('action_') + 1),
             (SELECT coalesce(nullif(substr(text, 1, ${TITLE_LENGTH}), ''), (SELECT name FROM attachments WHERE message_id = messages.id))
              ${QUESTION} ORDER BY id)),
    (SELECT definition ->> 'name' FROM schedules WHERE chat_id = chat.id)), '') AS title,
  coalesce(run.problem, iif(${ofLastTurn("state")} = 'failed', nullif(${ofLastTurn("result")}, ''), NULL)) AS problem,
  (SELECT max(ended_at) FROM turns WHERE id IN ${ITS_TURNS}) AS endedAt,
  (SELECT total(input_tokens + output_tokens) FROM usage WHERE turn_id IN ${ITS_TURNS}) AS tokens,
  (SELECT total(usd) FROM usage WHERE turn_id IN ${ITS_TURNS}) AS usd,
  (SELECT count(*) FROM feedback WHERE task_id = task.id AND rating = 'up') AS up,
  (SELECT count(*) FROM feedback WHERE task_id = task.id AND rating = 'down') AS down`;

/** The newest that match and that the viewer may see. A member sees those that were asked with their rights. */
export async function findTasks(
  store: Store,
  viewer: Viewer,
  filter: TaskFilter,
  limit: number,
): Promise<Task[]> {
  const found: Task[] = [];
  const isNarrow = filter.ids !== undefined || filter.state === "active";
  const range = idsSince(store, filter.since ?? 0, filter.beforeId);
  for await (const window of paced(isNarrow ? [range] : windowsOf(range))) {
    found.push(...select(store, viewer, filter, window, limit - found.length));
    if (found.length === limit) break;
  }
  return found;
}

export function findTask(store: Store, viewer: Viewer, id: number): Task | undefined {
  return select(store, viewer, {}, { first: id, last: id }, 1)[0];
}

function select(store: Store, viewer: Viewer, filter: TaskFilter, window: IdRange, limit: number): Task[] {
  const me = viewer.personId ?? 0;
  const { beforeId: _, ids, search, state, ...rest } = filter;
  const values = {
    ...rest,
    ids: ids && JSON.stringify(ids),
    state: state === "active" ? undefined : state,
    search: search?.trim() ? JSON.stringify(search.trim().split(/\s+/, MAX_WORDS).map(patternOf)) : undefined,
  };
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const conditions = [
    "task.id BETWEEN @first AND @last",
    IS_TASK,
    ...(viewer.isOwner ? [] : ["task.asker_id = @me"]),
    ...(state === "active" ? [IS_ACTIVE] : []),
    ...Object.entries(CONDITIONS).flatMap(([name, sql]) => (given.some(([key]) => key === name) ? sql : [])),
    IS_VISIBLE,
    IS_KEPT,
  ];
  return store.all(
    `SELECT ${COLUMNS} FROM ${TASKS} WHERE ${conditions.join(" AND ")} ORDER BY task.id DESC LIMIT +@limit`,
    { ...Object.fromEntries(given), ...window, me, limit },
  );
}

/** A GLOB that finds a word in any case. SQLite's `lower` leaves all but ASCII as it is. */
function patternOf(word: string): string {
  const parts = [...word.toLowerCase()].map((letter) => {
    const upper = letter.toUpperCase();
    if (letter > "\x7f" && upper !== letter && upper.length === letter.length) return `[${letter}${upper}]`;
    return "*?[".includes(letter) ? `[${letter}]` : letter;
  });
  return `*${parts.join("")}*`;
}

interface IdRange {
  readonly first: number;
  readonly last: number;
}

/** It holds every task that began at or after a time. */
export function idsSince(store: Store, since: number, beforeId = Number.MAX_SAFE_INTEGER): IdRange {
  const oldest =
    since > 0
      ? "SELECT min(+id) FROM turns INDEXED BY first_turns_by_time WHERE origin_id IS NULL AND created_at >= @since"
      : "SELECT min(id) FROM turns";
  return store.one(
    `SELECT coalesce((${oldest}), @beforeId) AS first, (SELECT coalesce(max(id), 0) FROM turns WHERE id < @beforeId) AS last`,
    { since, beforeId },
  );
}

/** The newest first. */
export function* windowsOf({ first, last }: IdRange): Generator<IdRange> {
  for (let end = last; end >= first; end -= WINDOW)
    yield { first: Math.max(end - WINDOW + 1, first), last: end };
}
