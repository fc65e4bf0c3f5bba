/** The tools that make a schedule or change what it does. All that it will need is asked with them, on one card. */

import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isGroup } from "../../../core/chats/chats.ts";
import { DAY_MS, HOUR_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { mentionOf } from "../../../core/people/mentions.ts";
import type { PermissionRequest } from "../../../core/permissions/request.ts";
import type { Plan, Result, Tool, ToolContext } from "../../../core/tools/tool.ts";
import type { Directory } from "../../colleagues/directory.ts";
import { postNeed } from "../../posting/index.ts";
import { runNow } from "../controls.ts";
import { define, type ScheduleRequester } from "../define.ts";
import { callsModel, type Definition, targetsOf } from "../definition.ts";
import type { ScheduleDeps } from "../deps.ts";
import { described, inFull } from "../describe.ts";
import { draftOf, type ScheduleDraft, save } from "../drafts.ts";
import { say } from "../phrases.ts";
import { MAX_TEXT_LENGTH, specSchema } from "../spec.ts";
import { nextAfter, type Timing } from "../time/timing.ts";
import { managedBy } from "../visibility.ts";
import { idInput, viewerOf } from "./managing.ts";

const WRITES = { scope: "schedules.write", readOnly: false };
/** What people put round the thing itself: "me … to", "提醒我". */
const SOMEONE = /^(?:提醒)?\s*(?:\[@[^\]]*\]\((person:\d+)\)|(@\S+))/;
const FILLER = /^(?:me\b|us\b|提醒|我们|我|[\s,，:：])*(?:(?:to|that|about|of)\s+)?/i;

const createInput = specSchema.required({ when: true });
const updateInput = specSchema.extend({
  id: idInput,
  resume: z.boolean().optional().describe("Also resume it, if it is paused"),
});
const remindInput = z.object({
  sentence: z.string().max(MAX_TEXT_LENGTH).describe('When and what, such as "in 20 minutes to stretch"'),
});
const digestInput = specSchema.pick({ chats: true, text: true }).extend({
  hours: z
    .number()
    .positive()
    .max(31 * 24)
    .default(24)
    .describe("How far back"),
});

export function scheduleCreate(deps: ScheduleDeps): Tool<z.infer<typeof createInput>> {
  return {
    ...WRITES,
    name: "schedule_create",
    description:
      "Schedule something once or repeatedly (daily, weekly, cron): a reminder or fixed text, a prompt, a monitor, " +
      "an action, or a digest of chats. Foyer asks for all that it will need, and shows the next runs.",
    keywords:
      "schedule recurring periodic routine every each hourly daily weekly monthly weekday cron monitor watch 定时任务 计划 定期 每天 每日 每周 每月 每小时 工作日 周期 重复 监控 自动",
    topic: "schedules, reminders and digests",
    input: createInput,
    async plan(spec, context) {
      const asking = askingOf(context, deps);
      return planOf(
        await draftOf(await define(spec, {}, asking, deps), undefined, asking, deps),
        context,
        deps,
      );
    },
  };
}

export function scheduleUpdate(deps: ScheduleDeps): Tool<z.infer<typeof updateInput>> {
  return {
    ...WRITES,
    name: "schedule_update",
    description:
      "Edit a schedule: give its id and only what changes. The asker becomes its author. A paused one stays paused.",
    keywords: "schedule reminder reschedule postpone 修改定时任务 修改提醒 更改时间 调整 推迟 改期 改到 改成",
    input: updateInput,
    async plan({ id, resume, ...spec }, context) {
      const asking = askingOf(context, deps);
      const before = managedBy(id, viewerOf(context, deps), deps);
      return planOf(
        await draftOf(await define(spec, before, asking, deps), before, asking, deps, resume),
        context,
        deps,
      );
    },
  };
}

export function scheduleRemind(deps: ScheduleDeps, directory: Directory): Tool<z.infer<typeof remindInput>> {
  return {
    ...WRITES,
    name: "schedule_remind",
    description:
      "Set a reminder in this chat, from one sentence in English or Chinese. Begin with a mention to remind that person instead.",
    keywords: "remind alarm timer ping nudge later 提醒我 设置提醒 闹钟 叫我 倒计时 分钟后 小时后",
    input: remindInput,
    async plan({ sentence }, context) {
      const asking = askingOf(context, deps);
      const { findWhen } = await import("../time/when.ts");
      const [named = "", link, name] = SOMEONE.exec(sentence) ?? [];
      const other = named ? await directory.one(link ?? name ?? "", context.chat) : undefined;
      const { value: timing, rest } = await findWhen(
        sentence.slice(named.length).replace(FILLER, ""),
        deps.repos.people.localeOf(asking.authorId).timezone ?? deps.settings().timezone,
        asking.at,
      );
      const what = rest.replace(FILLER, "");
      if (!what) throw new Refusal(say`Say what I should remind you of.`);
      const [author] = deps.repos.people.accountsOf(asking.authorId);
      const spec =
        other && other.personId !== asking.authorId
          ? {
              text: `⏰ ${deps.messenger.literal(author?.name ?? "")}: ${what}`,
              to: [`person:${other.personId}`],
            }
          : { text: `⏰ ${what}${author && isGroup(context.chat) ? ` (${mentionOf(author)})` : ""}` };
      const definition = await define({ kind: "text", ...spec }, { timing }, asking, deps);
      return planOf(await draftOf(definition, undefined, asking, deps), context, deps);
    },
  };
}

export function digestNow(deps: ScheduleDeps): Tool<z.infer<typeof digestInput>> {
  return {
    name: "chat_digest",
    description:
      "Post a digest here now: the decisions, open questions and tasks of this group or others, however long.",
    keywords: "digest catch missed summary summarise summarize recap 总结群聊 摘要 汇总 概括 简报 讨论要点",
    input: digestInput,
    scope: "chat.read",
    readOnly: false,
    sendsMessage: true,
    async plan({ hours, ...spec }, context) {
      const asking = askingOf(context, deps);
      const timing = { at: asking.at, timezone: deps.settings().timezone };
      const defined = await define({ ...spec, kind: "digest" }, { timing }, asking, deps);
      const definition = {
        ...defined,
        job: { ...defined.job, since: asking.at - hours * HOUR_MS },
        isOneOff: true,
      };
      const draft = await draftOf(definition, undefined, asking, deps);
      const [need, ...also] = draft.needs;
      if (!need) throw new Refusal(say`Name the groups for the digest.`);
      return {
        need,
        also: [...also, ...postsOfToken(definition, context, deps)],
        basis: JSON.stringify(draft.definition),
        isOneWrite: true,
        async run(_, markStarted) {
          await deps.repos.store.write(() => {
            markStarted();
            runNow(save(draft, deciderOf(context, deps), deps), deps);
          });
          return {
            text: "Foyer is writing the digest, and will post it here. Do not write one yourself.",
            told: "",
          };
        },
      };
    },
  };
}

/** A question that opened a thread was about the chat that it was asked in. */
function askingOf({ turn, chat }: ToolContext, { repos, gate }: ScheduleDeps): ScheduleRequester {
  if (chat.unattended) throw new Refusal("A run cannot make or change schedules.");
  const { opensThread, createdAt } = repos.turns.get(turn.originId);
  const thread = opensThread || turn.tokenId !== null ? "" : turn.thread;
  return {
    authorId: turn.askerId,
    isOwner: gate.askerOf(turn).role === "owner",
    chat,
    thread,
    ownThread: turn.tokenId === null ? turn.thread : "",
    at: createdAt,
  };
}

function planOf(draft: ScheduleDraft, context: ToolContext, deps: ScheduleDeps): Plan {
  const { definition, needs } = draft;
  const { kind } = definition.job;
  const isReminder = kind === "text" && needs.every(({ scope, free }) => scope === "chat.post" && free);
  // A run has its author's rights, which are more than their token's.
  const alwaysAsk = context.turn.actor.kind === "program" && (kind === "prompt" || kind === "monitor");
  const isOwner = deps.gate.askerOf(context.turn).role === "owner";
  const frequency = (): PermissionRequest[] => (!isOwner && isTooFrequent(draft, deps) ? [FREQUENT] : []);
  const asked = frequency();
  return {
    need: { resource: isReminder ? "reminder" : kind, personal: true, alwaysAsk },
    also: [
      ...needs.filter(({ free, scope }) => !free || scope !== "chat.post"),
      ...postsOfToken(definition, context, deps),
      ...asked,
    ],
    detail: `${definition.name}\n${inFull(definition, deps, String)}`,
    basis: JSON.stringify(definition),
    isOneWrite: true,
    run: (_, markStarted) =>
      deps.repos.store.write(() => {
        // Checked again here, since several that are made at once could together pass the limit.
        if (frequency().length > asked.length)
          throw new Refusal(say`Your schedules have changed meanwhile. Please ask again.`);
        markStarted();
        return confirm(draft, context, deps);
      }),
  };
}

/** A token's own audience is no chat of its own, so it may post there only as it may anywhere. */
function postsOfToken(
  definition: Definition,
  { turn }: ToolContext,
  { repos }: ScheduleDeps,
): PermissionRequest[] {
  if (turn.actor.kind === "person") return [];
  return targetsOf(definition).map(({ chatId, thread }) =>
    postNeed({ chat: repos.chats.get(chatId), thread }),
  );
}

/** Foyer confirms the schedule in its own words, so that no model can misreport it. */
function confirm(draft: ScheduleDraft, context: ToolContext, deps: ScheduleDeps): Result {
  const told = described(save(draft, deciderOf(context, deps), deps), deps);
  if (context.turn.work.kind === "agent")
    deps.repos.turns.notify(context.turn, { kind: "notice", text: told });
  return { text: `Saved. The chat has been shown this, so do not repeat it:\n${told}`, told };
}

function deciderOf({ turn }: ToolContext, { repos }: ScheduleDeps): string {
  const approver = turn.waitId && repos.waits.get(turn.waitId).decidedBy;
  return approver || (repos.people.accountsOf(turn.askerId)[0]?.address ?? "");
}

// How often someone's schedules may call a model before an owner is asked.

const MAX_RUNS_PER_DAY = 100;

const FREQUENT: PermissionRequest = {
  scope: "schedules.write",
  resource: `more than ${MAX_RUNS_PER_DAY} model calls a day`,
  alwaysAsk: true,
  warning: say`With this one, their schedules would call a model more than ${MAX_RUNS_PER_DAY} times a day.`,
};

/** Paused ones count, since resuming asks nobody. An edit that leaves the times alone adds nothing. */
function isTooFrequent(
  { id, definition, authorId }: ScheduleDraft,
  { schedules, clock }: ScheduleDeps,
): boolean {
  if (!callsModel(definition.job)) return false;
  const theirs = schedules
    .ofAuthor(authorId)
    .filter(({ state, job }) => state !== "finished" && callsModel(job));
  if (theirs.some((one) => one.id === id && isDeepStrictEqual(one.timing, definition.timing))) return false;

  let runs = 0;
  return [definition, ...theirs.filter((one) => one.id !== id)].some(({ timing }) => {
    runs += timing ? runsPerDay(timing, clock.now()) : 0;
    return runs > MAX_RUNS_PER_DAY;
  });
}

/** On a day on which it runs at all, counted no further than the limit. The first such day may be half over. */
function runsPerDay(timing: Timing, now: number): number {
  let next = nextAfter(timing, now);
  function countDay(): number {
    const end = (next ?? 0) + DAY_MS;
    let runs = 0;
    for (; next !== undefined && next < end && runs <= MAX_RUNS_PER_DAY; runs++)
      next = nextAfter(timing, next);
    return runs;
  }
  return Math.max(countDay(), countDay());
}
