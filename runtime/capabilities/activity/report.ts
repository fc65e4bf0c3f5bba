/** How Foyer did in a period. Direct chats are counted, and nothing else of them is told. */

import { DAY_MS } from "../../core/clock.ts";
import { paced, pacer } from "../../core/pacing.ts";
import type { Store } from "../../core/store/store.ts";
import { sum } from "../../core/text.ts";
import { findTasks, IS_TASK, idsSince, STATE, TASKS, type Task, windowsOf } from "./tasks.ts";

const LISTED = 5;
/** Some of the chats with the most failures may be direct ones, which are not listed. */
const CANDIDATES = 100;

export interface Report {
  readonly days: number;
  readonly since: number;
  readonly tasks: number;
  /** Of the tasks, those that a schedule, a watch or a webhook began. */
  readonly runs: number;
  /** Those who asked for something themselves. */
  readonly people: number;
  readonly tokens: number;
  readonly usd: number;
  /** Those with the most tasks. What their schedules used is part of their cost. */
  readonly askers: readonly { personId: number; tasks: number; tokens: number; usd: number }[];
  readonly failed: number;
  /** The chats and schedules with the most failures, each with its latest. */
  readonly failures: readonly { count: number; task: Task }[];
  readonly approvals: Approvals;
  readonly markedUp: number;
  readonly markedDown: number;
  /** The latest of those. */
  readonly markedDownTasks: readonly Task[];
}

interface Approvals {
  readonly asked: number;
  readonly pending: number;
  readonly expired: number;
  /** Until a person said yes or no. Null when nobody did. */
  readonly medianMs: number | null;
  readonly longestMs: number | null;
}

export async function reportOn(store: Store, days: number, now: number): Promise<Report> {
  const since = now - days * DAY_MS;
  const { tasks, runs, asked, failures } = await countTasks(store, since);
  const used = await usageByPerson(store, since, now);
  const rated = (rating: string): number[] =>
    store
      .all<{ id: number }>(
        "SELECT DISTINCT task_id AS id FROM feedback WHERE rating = ? AND at >= ?",
        rating,
        since,
      )
      .map(({ id }) => id);
  const down = rated("down");
  const shown = (ids: readonly number[], limit: number): Promise<Task[]> =>
    findTasks(store, { isOwner: true }, { ids }, limit);
  const worst = failures.sort((a, b) => b.count - a.count).slice(0, CANDIDATES);
  const latest = await shown(
    worst.map(({ id }) => id),
    worst.length,
  );

  return {
    days,
    since,
    tasks,
    runs,
    people: asked.size,
    tokens: sum([...used.values()].map(({ tokens }) => tokens)),
    usd: sum([...used.values()].map(({ usd }) => usd)),
    askers: [...asked]
      .sort(([, a], [, b]) => b - a)
      .slice(0, LISTED)
      .map(([personId, tasks]) => ({ personId, tasks, tokens: 0, usd: 0, ...used.get(personId) })),
    failed: sum(failures.map(({ count }) => count)),
    failures: worst
      .flatMap(({ id, count }) => latest.filter((task) => task.id === id).map((task) => ({ count, task })))
      .slice(0, LISTED),
    approvals: approvalsSince(store, since),
    markedUp: rated("up").length,
    markedDown: down.length,
    markedDownTasks: await shown(down, LISTED),
  };
}

interface Counts {
  tasks: number;
  runs: number;
  /** Tasks by the person who asked. */
  readonly asked: Map<number, number>;
  /** For each chat, with the id of its latest. */
  readonly failures: { id: number; count: number }[];
}

const IN_PERIOD = `task.id BETWEEN @first AND @last AND +task.created_at >= @since AND ${IS_TASK}`;
/** It needs no join, and spares most tasks the cost of working out their state. */
const MAY_HAVE_FAILED = `(task.state = 'failed' OR task.handler IS NOT NULL
  OR +task.id IN (SELECT origin_id FROM turns WHERE origin_id BETWEEN @first AND @last))`;

async function countTasks(store: Store, since: number): Promise<Counts> {
  const counts = { tasks: 0, runs: 0, asked: new Map<number, number>() };
  const failures = new Map<number, { id: number; count: number }>();
  for await (const window of paced(windowsOf(idsSince(store, since)))) {
    const askers = store.all<{ askerId: number | null; tasks: number }>(
      `SELECT iif(task.handler IS NULL, task.asker_id, NULL) AS askerId, count(*) AS tasks
       FROM turns AS task WHERE ${IN_PERIOD} GROUP BY askerId ORDER BY max(task.id) DESC`,
      { ...window, since },
    );
    for (const { askerId, tasks } of askers) {
      counts.tasks += tasks;
      if (askerId === null) counts.runs += tasks;
      else counts.asked.set(askerId, (counts.asked.get(askerId) ?? 0) + tasks);
    }
    const failed = store.all<{ id: number; chatId: number }>(
      `SELECT task.id, chat.id AS chatId FROM ${TASKS}
       WHERE ${IN_PERIOD} AND ${MAY_HAVE_FAILED} AND ${STATE} = 'failed' ORDER BY task.id DESC`,
      { ...window, since },
    );
    for (const { id, chatId } of failed) {
      const known = failures.get(chatId) ?? { id, count: 0 };
      failures.set(chatId, { ...known, count: known.count + 1 });
    }
  }
  return { ...counts, failures: [...failures.values()] };
}

interface Used {
  readonly tokens: number;
  readonly usd: number;
}

/** A few days at a time. What was for nobody, such as indexing, is under null. */
async function usageByPerson(store: Store, since: number, now: number): Promise<Map<number | null, Used>> {
  const step = 4 * DAY_MS;
  const pace = pacer();
  const used = new Map<number | null, Used>();
  for (let from = since; from <= now; from += step) {
    const rows = store.all<Used & { personId: number | null }>(
      `SELECT person_id AS personId, total(input_tokens + output_tokens) AS tokens, total(usd) AS usd
       FROM usage WHERE at >= ? AND at < ? GROUP BY +person_id`,
      from,
      from + step,
    );
    for (const { personId, tokens, usd } of rows) {
      const before = used.get(personId) ?? { tokens: 0, usd: 0 };
      used.set(personId, { tokens: before.tokens + tokens, usd: before.usd + usd });
    }
    await pace();
  }
  return used;
}

function approvalsSince(store: Store, since: number): Approvals {
  return store.one(
    `WITH asked AS (SELECT state, decided_at - created_at AS ms FROM waits WHERE kind = 'decision' AND created_at >= ?),
          decided AS (SELECT ms FROM asked WHERE state IN ('approved', 'declined'))
     SELECT count(*) AS asked, total(state = 'pending') AS pending, total(state = 'expired') AS expired,
            (SELECT ms FROM decided ORDER BY ms LIMIT 1 OFFSET (SELECT count(*) / 2 FROM decided)) AS medianMs,
            (SELECT max(ms) FROM decided) AS longestMs
     FROM asked`,
    since,
  );
}
