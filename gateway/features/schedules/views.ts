import { z } from "zod";
import { KINDS } from "../../../runtime/capabilities/schedules/definition.ts";
import type { ScheduleParts } from "../../../runtime/capabilities/schedules/parts.ts";
import { hasFailed, RUN_STATES, type Run } from "../../../runtime/capabilities/schedules/runs.ts";
import { SCHEDULE_STATES, type Schedule } from "../../../runtime/capabilities/schedules/schedules.ts";
import { nextRuns } from "../../../runtime/capabilities/schedules/showing.ts";
import { timingInWords } from "../../../runtime/capabilities/schedules/time/in-words.ts";
import { asShownTo, isHiddenFrom } from "../../../runtime/capabilities/schedules/visibility.ts";
import type { Spot } from "../../../runtime/core/chats/sessions.ts";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import { wordsIn } from "../../../runtime/core/language/phrase.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import type { Caller } from "../../http/caller.ts";
import type { Call } from "../../http/route.ts";
import { personView, viewsOf } from "../../http/views.ts";

export const scheduleView = z.object({
  id: z.int(),
  name: z.string(),
  private: z.boolean().describe("It is someone else's own, so its name, text and results are left out"),
  state: z.enum(SCHEDULE_STATES),
  pause_reason: z.string().nullable().describe("Set when Foyer has paused it"),
  rule: z.string().describe("When it runs, in words"),
  cron: z.string().nullable(),
  timezone: z.string(),
  next_runs: z.array(z.iso.datetime()),
  kind: z.enum(KINDS),
  text: z.string().nullable(),
  chats: z.array(z.string()).nullable(),
  action: z.array(z.string()).nullable(),
  to: z.array(z.string()),
  to_titles: z.array(z.string()),
  fallback: z.string().nullable(),
  allow: z.array(z.object({ scope: z.string(), resource: z.string() })),
  file_in: z.string().nullable(),
  grace_minutes: z.number().nullable(),
  model: z.string().nullable(),
  agent: z.string().nullable(),
  tokens_per_day: z.number().nullable(),
  usd_per_day: z.number().nullable(),
  author: personView,
  workspace_id: z.string(),
});

export const runView = z.object({
  id: z.int(),
  state: z.enum(RUN_STATES),
  due_at: z.iso.datetime(),
  occurrences: z.int().describe("More than one where several were missed, from `due_at` on"),
  started_at: z.iso.datetime(),
  ended_at: z.iso.datetime().nullable(),
  problem: z.string().nullable(),
  posts: z.array(
    z.object({
      outbox_id: z.int(),
      to: z.string(),
      to_title: z.string(),
      state: z.enum(["waiting", "delivered", "undelivered"]),
      problem: z.string().nullable().describe("Why it was not delivered, or went to the fallback"),
      text: z
        .string()
        .describe(
          "Empty for someone else's private schedule and, in the companion, where it went to someone else's direct chat",
        ),
    }),
  ),
});

export function viewSchedule(
  whole: Schedule,
  { caller, language }: Call,
  parts: ScheduleParts,
): z.infer<typeof scheduleView> {
  const personId = parts.records.people.find(caller.account)?.personId;
  const schedule = asShownTo(personId, whole, parts);
  const { id, name, state, pauseReason, timing, job, fallback, budget, graceMs } = schedule;
  return {
    id,
    name,
    private: isHiddenFrom(personId, whole, parts),
    state,
    pause_reason: pauseReason && wordsIn(pauseReason, language),
    rule: timing ? wordsIn(timingInWords(timing), language) : "",
    cron: timing && "cron" in timing ? timing.cron : null,
    timezone: timing?.timezone ?? parts.settings().timezone,
    next_runs: nextRuns(schedule).map(isoTime),
    kind: job.kind,
    text: job.kind === "action" ? null : job.text,
    chats:
      job.kind === "digest" ? job.chatIds.map((chatId) => addressAt({ chatId, thread: "" }, parts)) : null,
    action: job.kind === "action" ? [job.action, ...job.words] : null,
    to: schedule.to.map((spot) => addressAt(spot, parts)),
    to_titles: schedule.to.map((spot) => titleAt(spot, parts)),
    fallback: fallback ? addressAt(fallback, parts) : null,
    allow: [...schedule.allow],
    file_in: schedule.fileIn ?? null,
    grace_minutes: graceMs === undefined ? null : graceMs / MINUTE_MS,
    model: schedule.model ?? null,
    agent: schedule.agent ?? null,
    tokens_per_day: budget?.tokensPerDay ?? null,
    usd_per_day: budget?.usdPerDay ?? null,
    author: viewsOf(parts.records).person(schedule.authorId),
    workspace_id: parts.records.chats.get(schedule.chatId).workspace,
  };
}

export function viewRun(run: Run, { caller }: Call, parts: ScheduleParts): z.infer<typeof runView> {
  const { id, state, dueAt, occurrences, startedAt, endedAt, problem } = run;
  const personId = parts.records.people.find(caller.account)?.personId;
  const isHidden = isHiddenFrom(personId, parts.schedules.get(run.scheduleId), parts);
  return {
    id,
    state,
    due_at: isoTime(dueAt),
    occurrences,
    started_at: isoTime(startedAt),
    ended_at: endedAt === null ? null : isoTime(endedAt),
    problem: isHidden ? null : problem,
    posts: parts.runs.postsOf(id).map((post) => ({
      outbox_id: post.id,
      to: addressAt(post, parts),
      to_title: titleAt(post, parts),
      state: hasFailed(post) ? "undelivered" : post.state === "sent" ? "delivered" : "waiting",
      problem: post.problem,
      text: !isHidden && mayRead(caller, post, parts) ? post.text : "",
    })),
  };
}

function addressAt({ chatId, thread }: Spot, { records }: ScheduleParts): string {
  const { account, address } = records.chats.get(chatId);
  return [account ?? address, thread].filter(Boolean).join(":");
}

function titleAt(spot: Spot, parts: ScheduleParts): string {
  return parts.records.chats.get(spot.chatId).title || addressAt(spot, parts);
}

/** Whoever signs in is one person, an owner too. */
function mayRead({ account, device }: Caller, { chatId }: Spot, { records }: ScheduleParts): boolean {
  const { personId } = records.chats.get(chatId);
  return !device || personId === null || personId === records.people.find(account)?.personId;
}
