/** A workspace's setup: its instructions, skills, schedules and triggers, with the servers, APIs, apps, actions and rules that hold there. */

import { join } from "node:path";
import { destinationAddress } from "../../../../runtime/capabilities/posting/index.ts";
import { nameFor } from "../../../../runtime/capabilities/schedules/define.ts";
import type { Target } from "../../../../runtime/capabilities/schedules/definition.ts";
import type { Schedule } from "../../../../runtime/capabilities/schedules/schedules.ts";
import { timingInWords } from "../../../../runtime/capabilities/schedules/time/in-words.ts";
import { DEFAULT_PER_HOUR, type Watch } from "../../../../runtime/capabilities/schedules/watch/filter.ts";
import { INTERNAL } from "../../../../runtime/capabilities/skills/placements.ts";
import { type Chat, DEFAULT_WORKSPACE, isGroup } from "../../../../runtime/core/chats/chats.ts";
import { MINUTE_MS } from "../../../../runtime/core/clock.ts";
import { counted } from "../../../../runtime/core/text.ts";
import { EXTERNAL_INSTRUCTIONS_FILE, INSTRUCTIONS_FILE } from "../../../../runtime/core/workspaces.ts";
import { LOCAL_OWNER } from "../../../address.ts";
import { readAddress } from "../../../config/channels.ts";
import { readFile } from "../../../config/home.ts";
import type { FeatureDeps } from "../../../feature.ts";
import { isWebhook, placesOf, type TriggerConfig } from "../../schedules/config.ts";
import { instructionsPath, withoutMarks } from "../instructions.ts";
import { WORKSPACE_INPUT } from "../manifest.ts";
import { ruleInWords } from "../settings.ts";
import { type Outline, verbatim } from "./outline.ts";

/** `own` is the exporting owner's chat in it. */
export async function outlineWorkspace(outline: Outline, own: Chat, deps: FeatureDeps): Promise<void> {
  const { workspace } = own;
  const { runtime, context } = deps;
  const { mcp, apis, apps, actions, triggers, workspaces } = context.config.current;

  const { model, agent } = workspaces.find(({ id }) => id === workspace) ?? {};
  if (model ?? agent)
    outline.warnings.push(
      "The workspace's own model and agent are left out, since a recipe cannot set them.",
    );

  const instructions = withoutMarks(readFile(instructionsPath(runtime.workspaces, workspace)));
  if (instructions) outline.addFile(INSTRUCTIONS_FILE, Buffer.from(`${instructions}\n`));
  if (readFile(join(runtime.workspaces.root, workspace, EXTERNAL_INSTRUCTIONS_FILE)).trim())
    outline.warnings.push(
      `${EXTERNAL_INSTRUCTIONS_FILE} is left out, since a recipe gives nothing to external groups.`,
    );
  for (const skill of runtime.skills.library.list(workspace)) {
    if (skill.enabled && !skill.problem && skill.chats.includes(INTERNAL)) await outline.addSkill(skill);
    else
      outline.warnings.push(`The skill ${skill.name} is left out, since not every chat of the team has it.`);
  }

  for (const { name } of mcp) outline.addEntry("mcp", name);
  for (const { name } of apis) outline.addEntry("apis", name);
  for (const { name } of apps) outline.addEntry("apps", name);
  for (const { name } of actions) outline.addEntry("actions", name);
  const itsTriggers = triggers.filter(
    (trigger) => workspaceAt(placesOf(trigger)[0] ?? "", deps) === workspace,
  );
  for (const trigger of itsTriggers) addTrigger(outline, trigger);
  addRules(outline, workspace, itsTriggers, deps);
  addSchedules(outline, own, deps);
}

function workspaceAt(typed: string, { context: { repos, config } }: FeatureDeps): string {
  const { address } = readAddress(typed, config.current.channels);
  return (repos.chats.find(address) ?? repos.chats.directWith(address))?.workspace ?? DEFAULT_WORKSPACE;
}

function addTrigger(outline: Outline, trigger: TriggerConfig): void {
  const { name } = trigger;
  const place = (address: string): string => outline.chat(address, `Where the trigger ${name} posts`);
  if (!isWebhook(trigger)) {
    const { watch, model } = trigger.spec;
    outline.addEntry("triggers", name, {
      chat: place(watch.chat),
      model: model ? outline.model(model) : undefined,
    });
    return;
  }

  const { proof, to, fallback, model } = trigger;
  const description = `Proves who calls /hooks/${name}`;
  outline.addEntry("triggers", name, {
    [proof]: outline.input(`${name}_secret`, description, { type: "secret", description, generate: true }),
    to: to.map(place),
    fallback: fallback && place(fallback),
    model: model && outline.model(model),
  });
}

function addRules(
  outline: Outline,
  workspace: string,
  triggers: readonly TriggerConfig[],
  deps: FeatureDeps,
): void {
  const ownPlaces = new Map([
    [`workspace:${workspace}`, `workspace:\${${WORKSPACE_INPUT}}`],
    ...triggers.map(({ name }) => [`trigger:${name}`, `trigger:${name}`] as const),
  ]);

  for (const [index, { scope, resource, who, where }] of deps.context.config.current.rules.entries()) {
    const rule = outline.written.permissions[index] ?? {};
    const place = where?.address ?? "";
    const account = who && "account" in who ? who.account : undefined;
    const isChat = place !== "" && !/^(workspace|trigger|schedule):/.test(place);
    if ([account, place].includes(LOCAL_OWNER) || place.startsWith("schedule:")) {
      outline.warnings.push(`A rule is left out, since it means nothing elsewhere: ${ruleInWords(rule)}.`);
      continue;
    }
    if (place && !(isChat ? workspaceAt(place, deps) === workspace : ownPlaces.has(place))) continue;

    const chat = (address: string, what: string): string =>
      outline.chat(address, `${what} of a rule on ${scope}`);
    outline.addRule(rule, {
      ...(scope.startsWith("chat.") &&
        /^[^*]+:[^*]+$/.test(resource) && { resource: chat(resource, "The subject") }),
      ...(account && { who: chat(account, "The person") }),
      ...(place && {
        where: ownPlaces.get(place) ?? chat([place, where?.thread].filter(Boolean).join(":"), "The chat"),
      }),
    });
  }
}

/** What someone else made in their direct chat is theirs, and is not even named. */
function addSchedules(outline: Outline, own: Chat, deps: FeatureDeps): void {
  const { chats } = deps.context.repos;
  const all = deps.runtime.scheduling.schedules
    .listed()
    .filter(
      ({ trigger, chatId, state }) =>
        !trigger && state !== "finished" && chats.get(chatId).workspace === own.workspace,
    );
  const chosen = all
    .filter(({ state, timing }) => state === "active" && !(timing && "at" in timing))
    .filter(
      ({ authorId, originId }) =>
        authorId === own.personId || (originId !== null && isGroup(chats.get(originId))),
    );
  for (const schedule of chosen)
    outline.addSchedule(nameOf(schedule, deps), settingsOf(schedule, outline, deps));
  if (all.length > chosen.length)
    outline.warnings.push(
      `Left out as paused, single or someone's own: ${counted(all.length - chosen.length, "schedule")}.`,
    );
}

/** A name that Foyer made lists a digest's groups, or cuts a text short, perhaps in the middle of a secret. */
function nameOf({ name, job }: Schedule, { runtime }: FeatureDeps): string {
  const listsGroups = job.kind === "digest" && name === nameFor(job, runtime.scheduling);
  return listsGroups || name.endsWith("…") ? job.kind : name;
}

function settingsOf(schedule: Schedule, outline: Outline, deps: FeatureDeps): object {
  const { repos, config } = deps.context;
  const { id, timing, watch, job, to, fallback, allow, fileIn, graceMs, model, agent, budget } = schedule;
  const name = nameOf(schedule, deps);
  const called = name === job.kind && timing ? `the ${name} (${timingInWords(timing)})` : `“${name}”`;
  const place = ({ chatId, thread }: Target): string =>
    outline.chat(destinationAddress({ chat: repos.chats.get(chatId), thread }), `Where ${called} posts`);
  const allowance = ({ scope, resource }: Schedule["allow"][number]): string => {
    const isChat = scope.startsWith("chat.") && /^[^*]+:[^*]+$/.test(resource);
    return resource === "*"
      ? scope
      : `${scope}=${isChat ? outline.chat(resource, `What ${called} uses ${scope} on`) : verbatim(resource)}`;
  };

  return {
    ...(watch && { chat: to.map(place)[0], ...filterOf(watch) }),
    when: timing && ("cron" in timing ? timing.cron : String(timingInWords(timing))),
    timezone: timing?.timezone === config.current.timezone ? undefined : timing?.timezone,
    ...(job.kind === "action"
      ? { action: [job.action, ...job.words].map(verbatim) }
      : job.kind === "digest"
        ? {
            digest: outline.input("groups", String(id), {
              type: "chats",
              label: `Groups that ${called} covers`,
              description: "Each has to be in listen mode",
            }),
            focus: verbatim(job.text) || undefined,
          }
        : // A report may have no text, and an empty value in a recipe counts as left out.
          { [job.kind]: verbatim(job.text || name) }),
    to: watch ? undefined : to.map(place),
    fallback: fallback && place(fallback),
    allow: allow.length > 0 ? allow.map(allowance) : undefined,
    fileIn: fileIn && verbatim(fileIn),
    graceMinutes: graceMs && graceMs / MINUTE_MS,
    model: model && outline.model(model),
    agent,
    budget: (budget?.tokensPerDay ?? budget?.usdPerDay) === undefined ? undefined : budget,
  };
}

function filterOf({ from, contains, reaction, perHour }: Watch): object {
  return {
    from: from && verbatim(typeof from === "string" ? from : from.name),
    contains: contains.length > 0 ? contains.map(verbatim) : undefined,
    reaction: reaction && verbatim(reaction.typed),
    perHour: perHour === DEFAULT_PER_HOUR ? undefined : perHour,
  };
}
