import { z } from "zod";
import { pause, remove, resume, runNow } from "../../runtime/capabilities/schedules/controls.ts";
import { define } from "../../runtime/capabilities/schedules/define.ts";
import { draftOf, save } from "../../runtime/capabilities/schedules/drafts.ts";
import type { Schedule } from "../../runtime/capabilities/schedules/schedules.ts";
import { type Spec, specSchema } from "../../runtime/capabilities/schedules/spec.ts";
import { timingInWords } from "../../runtime/capabilities/schedules/time/in-words.ts";
import { upcoming } from "../../runtime/capabilities/schedules/time/timing.ts";
import { readWhen, timezoneNamed } from "../../runtime/capabilities/schedules/time/when.ts";
import { LOCAL_OWNER } from "../address.ts";
import { isoTime } from "../status.ts";
import { ownChat } from "./own-chat.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";
import { runView, scheduleView, viewRun, viewSchedule } from "./schedule-views.ts";
import { workspaceField } from "./workspace-id.ts";

const named = z.strictObject({ id: z.coerce.number().int() });
const page = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  before: z.coerce.number().int().optional().describe("Only runs with a lower id"),
};

/** The caller is an owner, so their word is the approval. A rule that denies something still wins. */
export function scheduleRoutes(api: ApiParts): Route[] {
  const { parts } = api.runtime.scheduling;
  const { records, schedules, runs, clock } = parts;

  function find(id: number): Schedule {
    const schedule = schedules.find(id);
    if (!schedule?.timing) throw new NotFound("There is no such schedule. `foyer schedules` lists them.");
    return schedule;
  }

  async function put(
    spec: Spec,
    before: Schedule | undefined,
    workspace: string | null | undefined,
  ): Promise<Schedule> {
    const chat = await ownChat(before ? records.chats.get(before.chatId).workspace : workspace, api);
    const asking = { authorId: chat.personId ?? 0, isOwner: true, chat, thread: "", at: clock.now() };
    const draft = await draftOf(await define(spec, before ?? {}, asking, parts), before, asking, parts);
    return records.store.write(() => save(draft, LOCAL_OWNER, parts));
  }

  function change(id: number, order: typeof pause): Promise<z.infer<typeof scheduleView>> {
    return records.store.write(() => {
      order(find(id), parts);
      return viewSchedule(find(id), parts);
    });
  }

  function history(
    scheduleId: number | undefined,
    { limit, before }: { limit: number; before?: number },
  ): z.infer<typeof runView>[] {
    return scheduleId === undefined
      ? []
      : runs.latest(scheduleId, limit, before).map((run) => viewRun(run, parts));
  }

  return [
    route({
      name: "listSchedules",
      summary: "The schedules, oldest first",
      method: "GET",
      path: "/api/v1/schedules",
      input: z.strictObject({
        limit: page.limit,
        after: z.coerce.number().int().default(0).describe("Only those with a higher id"),
      }),
      output: z.array(scheduleView),
      handle: ({ after, limit }) =>
        schedules.listed(after, limit).map((schedule) => viewSchedule(schedule, parts)),
    }),
    route({
      name: "createSchedule",
      summary: "Make a schedule",
      method: "POST",
      path: "/api/v1/schedules",
      input: specSchema.required({ when: true, to: true }).extend({ workspace_id: workspaceField }),
      output: scheduleView,
      handle: async ({ workspace_id, ...spec }) =>
        viewSchedule(await put(spec, undefined, workspace_id), parts),
    }),
    route({
      name: "previewSchedule",
      summary: "Say a rule in words, with its next times",
      method: "GET",
      path: "/api/v1/schedules/preview",
      input: specSchema.pick({ timezone: true }).extend({
        when: z.string().max(200),
        from: z.iso.datetime({ offset: true }).optional(),
        count: z.coerce.number().int().min(1).max(1000).default(3),
      }),
      output: z.object({ rule: z.string(), next_runs: z.array(z.iso.datetime()) }),
      async handle({ when, timezone, from, count }) {
        const start = from ? Date.parse(from) : clock.now();
        const timing = await readWhen(
          when,
          timezone ? timezoneNamed(timezone) : parts.settings().timezone,
          start,
        );
        return {
          rule: String(timingInWords(timing)),
          next_runs: upcoming(timing, start, count).map(isoTime),
        };
      },
    }),
    route({
      name: "getSchedule",
      summary: "One schedule",
      method: "GET",
      path: "/api/v1/schedules/{id}",
      input: named,
      output: scheduleView,
      handle: ({ id }) => viewSchedule(find(id), parts),
    }),
    route({
      name: "updateSchedule",
      summary: "Change what is given, take the schedule over, and resume it",
      method: "PUT",
      path: "/api/v1/schedules/{id}",
      input: specSchema.extend(named.shape),
      output: scheduleView,
      handle: async ({ id, ...spec }) => viewSchedule(await put(spec, find(id), undefined), parts),
    }),
    route({
      name: "pauseSchedule",
      summary: "Pause a schedule",
      method: "POST",
      path: "/api/v1/schedules/{id}/pause",
      input: named,
      output: scheduleView,
      handle: ({ id }) => change(id, pause),
    }),
    route({
      name: "resumeSchedule",
      summary: "Resume a schedule. One that Foyer has paused is taken over",
      method: "POST",
      path: "/api/v1/schedules/{id}/resume",
      input: named,
      output: scheduleView,
      handle: async ({ id }) =>
        find(id).pauseReason ? viewSchedule(await put({}, find(id), undefined), parts) : change(id, resume),
    }),
    route({
      name: "runSchedule",
      summary: "Run a schedule now, beside its usual times",
      method: "POST",
      path: "/api/v1/schedules/{id}/runs",
      input: named,
      output: z.object({ run_id: z.int() }),
      handle: ({ id }) => records.store.write(() => ({ run_id: runNow(find(id), parts) })),
    }),
    route({
      name: "deleteSchedule",
      summary: "Delete a schedule with its history, and cancel a run that is under way",
      method: "DELETE",
      path: "/api/v1/schedules/{id}",
      input: named,
      output: z.object({ id: z.int() }),
      async handle({ id }) {
        await records.store.write(() => remove(find(id), parts));
        return { id };
      },
    }),
    route({
      name: "listScheduleRuns",
      summary: "A schedule's runs and their deliveries, newest first",
      method: "GET",
      path: "/api/v1/schedules/{id}/runs",
      input: named.extend(page),
      output: z.array(runView),
      handle: ({ id, ...input }) => history(find(id).id, input),
    }),
    route({
      name: "listTriggerRuns",
      summary: "A trigger's runs and their deliveries, newest first",
      method: "GET",
      path: "/api/v1/triggers/{name}/runs",
      input: z.strictObject({ name: z.string().max(100).toLowerCase(), ...page }),
      output: z.array(runView),
      handle({ name, ...input }) {
        const known = schedules.ofTrigger(name);
        if (!known && !api.basics.config.current.triggers.some((trigger) => trigger.name === name))
          throw new NotFound("There is no such key under `triggers` in foyer.yaml.");
        return history(known?.id, input);
      },
    }),
  ];
}
