/** A recipe's schedules, which are written in the style of a trigger and become those of the installing owner. */

import { z } from "zod";
import { actionTool } from "../../../runtime/capabilities/actions/actions.ts";
import { define } from "../../../runtime/capabilities/schedules/define.ts";
import { KINDS } from "../../../runtime/capabilities/schedules/definition.ts";
import type { ScheduleDeps } from "../../../runtime/capabilities/schedules/deps.ts";
import { inFull } from "../../../runtime/capabilities/schedules/describe.ts";
import { draftOf, type ScheduleDraft } from "../../../runtime/capabilities/schedules/drafts.ts";
import type { Schedule } from "../../../runtime/capabilities/schedules/schedules.ts";
import { MAX_TEXT_LENGTH, type Spec, specSchema } from "../../../runtime/capabilities/schedules/spec.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { Gate } from "../../../runtime/core/permissions/gate.ts";
import { ToolRegistry } from "../../../runtime/core/tools/registry.ts";
import type { Config } from "../../config/config.ts";
import type { ConfigDocument } from "../../config/document.ts";
import { budget } from "../../config/permissions.ts";
import { ConfigError } from "../../config/problems.ts";
import { section, wholeNumber } from "../../config/values.ts";
import { filterKeys, oneOrMore, watchSpecOf } from "../schedules/config.ts";
import { parseAt } from "./manifest.ts";

/** As an export calls a digest that had no name of its own. It is named after its new groups. */
const UNNAMED_DIGEST = /^digest( \d+)?$/;

const text = z.string().max(MAX_TEXT_LENGTH).optional();
/** An input of the type `chats` gives several, with commas between them. */
const chats = oneOrMore.transform((items) => items.flatMap((item) => item.split(",")).filter(Boolean));

const scheduleSchema = section({
  when: z.string().optional(),
  chat: z.string().optional(),
  ...filterKeys,
  timezone: z.string().optional(),
  text,
  prompt: text,
  monitor: text,
  report: text,
  action: oneOrMore.optional(),
  digest: chats.optional(),
  focus: text,
  to: chats.optional(),
  fallback: z.string().optional(),
  allow: oneOrMore.default([]),
  fileIn: z.string().optional(),
  graceMinutes: wholeNumber(1, 527_040).optional(),
  model: z.string().optional(),
  agent: z.string().optional(),
  budget,
})
  .refine((written) => KINDS.filter((kind) => written[kind] !== undefined).length === 1, {
    error: `needs one of: ${KINDS.join(", ")}.`,
  })
  .refine(
    (written) =>
      written.chat
        ? true
        : written.when && written.to && !Object.keys(filterKeys).some((key) => key in written),
    {
      error: "needs `when` and `to`, or else a `chat` to watch.",
    },
  )
  .refine(({ focus, digest }) => digest || !focus, { error: "goes only with `digest`.", path: ["focus"] })
  .transform(
    (written): Spec => ({
      when: written.when,
      watch: written.chat ? watchSpecOf(written.chat, written) : undefined,
      timezone: written.timezone,
      kind: KINDS.find((kind) => written[kind] !== undefined),
      text: written.text ?? written.prompt ?? written.monitor ?? written.report ?? written.focus,
      action: written.action,
      chats: written.digest,
      to: written.to,
      fallback: written.fallback,
      allow: written.allow.map((entry) => {
        const [scope = "", ...resource] = entry.split("=");
        return { scope, resource: resource.length > 0 ? resource.join("=") : "*" };
      }),
      file_in: written.fileIn,
      grace_minutes: written.graceMinutes,
      model: written.model,
      agent: written.agent,
      tokens_per_day: written.budget?.tokensPerDay,
      usd_per_day: written.budget?.usdPerDay,
    }),
  );

/** The scheduling as it will be under another configuration, since a schedule may need the recipe's own actions. */
export function schedulingUnder(config: Config, deps: ScheduleDeps): ScheduleDeps {
  const { repos, clock } = deps;
  const settings = (): Config => config;
  const tools = new ToolRegistry();
  tools.register(
    ...deps.tools.all(),
    ...config.actions.map((action) => actionTool(action, { clock, path: "" })),
  );
  return { ...deps, settings, tools, gate: new Gate(repos, settings, clock) };
}

export async function draftSchedule(
  name: string,
  settings: object,
  document: ConfigDocument,
  chat: Chat,
  deps: ScheduleDeps,
): Promise<ScheduleDraft> {
  const path = ["schedules", name];
  const written = parseAt(path, settings, scheduleSchema, document);
  const isUnnamed = written.kind === "digest" && UNNAMED_DIGEST.test(name);
  const spec = parseAt(path, { ...written, name: isUnnamed ? undefined : name }, specSchema, document);
  const asking = { authorId: chat.personId ?? 0, isOwner: true, chat, thread: "", at: deps.clock.now() };
  try {
    const draft = await draftOf(await define(spec, {}, asking, deps), undefined, asking, deps);
    const denied = draft.needs.find(({ ruledOut }) => ruledOut);
    if (denied)
      throw new Refusal(`would need ${denied.scope}, which a rule denies. \`foyer rules\` lists them.`);
    return draft;
  } catch (error) {
    throw error instanceof Refusal ? new ConfigError([document.problem(path, error.message)]) : error;
  }
}

/** A text's further lines are indented, so that none can pass for one of the facts. */
export function draftInWords({ definition, needs }: ScheduleDraft, deps: ScheduleDeps): string {
  const indented = (text: string): string => text.replaceAll("\n", "\n    ");
  const allowed = needs.map(({ scope, resource, grant = resource, alwaysAsk }) => {
    const what = indented(/^\*?$/.test(grant) ? scope : `${scope} on ${grant}`);
    return alwaysAsk ? `- Gets the rule: allow ${what}` : `- May use, with no rule of its own: ${what}`;
  });
  return [String(inFull({ ...definition, allow: [] }, deps, indented)), ...allowed].join("\n");
}

/** What an edit changes. Pausing and running leave it as it is. */
export function contentOf(schedule: Schedule): unknown {
  const { name, timing, watch, job, to, fallback, fileIn, model, agent, budget, graceMs, allow } = schedule;
  const places = [...to, fallback].map((target) => target && [target.chatId, target.thread]);
  return { name, timing, watch, job, places, fileIn, model, agent, budget, graceMs, allow };
}
