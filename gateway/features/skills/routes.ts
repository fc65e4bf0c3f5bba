import { z } from "zod";
import { type Skill, skillNeed } from "../../../runtime/capabilities/skills/library.ts";
import { INTERNAL } from "../../../runtime/capabilities/skills/placements.ts";
import type { Candidate } from "../../../runtime/capabilities/skills/sources/candidate.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import type { ToolOutcome } from "../../../runtime/core/turns/transcript.ts";
import { LOCAL_OWNER } from "../../address.ts";
import { readAddress } from "../../config/channels.ts";
import type { ApiDeps } from "../../feature.ts";
import { addressSchema } from "../../http/addresses.ts";
import type { Caller } from "../../http/caller.ts";
import { Conflict, NotFound } from "../../http/failures.ts";
import { callersChat, workspaceField, workspaceNamed } from "../../http/own-chat.ts";
import { type Route, route } from "../../http/route.ts";
import { filesSchema, filesView, skillSchema, skillView } from "./views.ts";

const word = z.string().trim().min(1);
const named = z.strictObject({ name: z.string().min(1).max(255), workspace_id: workspaceField });
const chatsField = z
  .array(addressSchema)
  .min(1, { error: `must name a chat, or be ["${INTERNAL}"]` })
  .max(1000)
  .optional()
  .describe('CHANNEL:CHAT, CHANNEL:USER, or "internal" for every chat but external groups');

const sourceInput = z.strictObject({
  source: word
    .max(4096)
    .optional()
    .describe("A git URL, or the full path of a folder, a zip or a Markdown file"),
  zip: z.string().optional().describe("In place of source: a zip file, in base64"),
  ref: word.max(255).optional().describe("For git: a branch, a tag or a whole commit id"),
  path: word.max(1000).optional().describe("The skill's folder, where the source holds several"),
  name: word.max(255).optional().describe("In place of its own"),
  workspace_id: workspaceField,
});

export function skillRoutes(deps: ApiDeps): Route[] {
  const { context, runtime } = deps;
  const { library } = runtime.skills;

  function skillNamed({ name, workspace_id }: z.infer<typeof named>): Skill {
    const workspace = workspaceNamed(workspace_id, context);
    const skill = library.find(workspace, name) ?? library.find(workspace, name.toLowerCase());
    if (!skill)
      throw new NotFound(
        `The workspace ${workspace} has no skill of that name. \`foyer skills\` lists them.`,
      );
    return skill;
  }

  function chatNamed(typed: string): string {
    if ([INTERNAL, LOCAL_OWNER].includes(typed.toLowerCase())) return typed.toLowerCase();
    const { roster, channels } = context.config.current;
    const { chats, people } = context.repos;
    const { address, thread } = readAddress(typed, channels);
    if (thread) throw new Refusal(`A skill is given to a whole chat, not to a thread. Use ${address}.`);
    if (
      chats.find(address) ||
      people.find(address) ||
      roster.groups.has(address) ||
      roster.accounts.has(address)
    )
      return address;
    throw new Refusal(`Foyer knows no chat or person ${address}. \`!status\` in a chat shows its address.`);
  }

  function inspect(input: z.infer<typeof sourceInput>, signal: AbortSignal): Promise<Candidate> {
    const { source, zip, ref, path, name } = input;
    if ((source === undefined) === (zip === undefined)) throw new Refusal("Give either source or zip.");
    return library.inspect({ from: source ?? Buffer.from(zip ?? "", "base64"), ref, path, name }, signal);
  }

  /** Installing is administration and passes no gate, so that a rule against the agent's own skills cannot stop it. */
  async function auditInstall(
    caller: Caller,
    name: string,
    facts: object,
  ): Promise<(outcome: ToolOutcome) => Promise<void>> {
    const { store, turns, audit } = context.repos;
    const chat = await callersChat(caller, undefined, deps);
    const call = { id: "api", name: "skill_install", input: JSON.stringify(facts) };
    const id = await store.write(() => {
      const turn = turns.recordDone({
        ...deps.callerTurns.requestOf(caller, chat),
        work: { kind: "call", call },
      });
      const subject = { tool: call.name, arguments: call.input, needs: [skillNeed(name)] };
      return audit.add({ ...turn, thread: "" }, subject, "allowed", caller.account);
    });
    return (outcome) => store.write(() => audit.finish(id, outcome));
  }

  return [
    route({
      name: "listSkills",
      summary: "A workspace's skills, with those that are disabled or cannot be read",
      method: "GET",
      path: "/api/v1/skills",
      input: z.strictObject({ workspace_id: workspaceField }),
      output: z.array(skillSchema),
      handle: ({ workspace_id }) => library.list(workspaceNamed(workspace_id, context)).map(skillView),
    }),
    route({
      name: "previewSkill",
      summary: "Show what a skill holds, and install nothing",
      method: "POST",
      path: "/api/v1/skills/preview",
      input: sourceInput,
      output: skillSchema.pick({ name: true, description: true, warnings: true }).extend({
        source: z.string(),
        commit: z.string().nullable(),
        sha256: z.string().describe("Of its paths and contents. Installing takes it"),
        replaces: z.boolean().describe("The workspace has a skill of that name"),
        files: filesSchema,
      }),
      carriesFiles: true,
      async handle(input, { signal }) {
        const workspace = workspaceNamed(input.workspace_id, context);
        const candidate = await inspect(input, signal);
        const { name, description, warnings, source, commit, sha256 } = candidate;
        const replaces = library.find(workspace, name) !== undefined;
        const files = filesView(candidate);
        return { name, description, warnings: [...warnings], source, commit, sha256, replaces, files };
      },
    }),
    route({
      name: "installSkill",
      summary: "Install a skill, if it still is exactly what its preview showed",
      method: "POST",
      path: "/api/v1/skills",
      input: sourceInput.extend({
        sha256: z
          .string({ error: "is needed: preview the skill first, and send the sha256 that it shows" })
          .regex(/^[\da-f]{64}$/, { error: "must be the 64 characters that the preview showed" }),
        chats: chatsField,
        replace: z.boolean().optional().describe("Take the place of a skill of the same name"),
      }),
      output: skillSchema,
      carriesFiles: true,
      async handle(input, { signal, caller }) {
        const workspace = workspaceNamed(input.workspace_id, context);
        const chats = input.chats?.map(chatNamed);
        const candidate = await inspect(input, signal);
        if (candidate.sha256 !== input.sha256)
          throw new Conflict(
            "The skill is not the one that was shown, so nothing was installed. Preview it again.",
          );
        const { name, source, commit, sha256 } = candidate;
        const facts = { workspace, source, commit, sha256, chats };
        const finish = await auditInstall(caller, name, facts);
        const skill = await library
          .install(workspace, candidate, { chats, replace: input.replace })
          .catch(async (error: unknown) => {
            await finish({ isError: true, text: messageOf(error) });
            throw error;
          });
        await finish({ isError: false, text: "" });
        return skillView(skill);
      },
    }),
    route({
      name: "getSkill",
      summary: "A skill with its files",
      method: "GET",
      path: "/api/v1/skills/{name}",
      input: named,
      output: skillSchema.extend({
        files: filesSchema,
        edited: z.boolean().describe("Its files are no longer those that were installed"),
      }),
      async handle(input) {
        const skill = skillNamed(input);
        const view = { ...skillView(skill), files: [], edited: skill.origin !== null };
        try {
          const contents = await library.contentsOf(skill);
          return {
            ...view,
            files: filesView(contents),
            edited: view.edited && skill.origin?.sha256 !== contents.sha256,
          };
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          return { ...view, warnings: [...view.warnings, `Its files cannot be listed. ${error.message}`] };
        }
      },
    }),
    route({
      name: "changeSkill",
      summary: "Disable or enable a skill, or say which chats have it",
      method: "PUT",
      path: "/api/v1/skills/{name}",
      input: named.extend({ enabled: z.boolean().optional(), chats: chatsField }),
      output: skillSchema,
      handle: async ({ enabled, chats, ...input }) =>
        skillView(await library.change(skillNamed(input), { enabled, chats: chats?.map(chatNamed) })),
    }),
    route({
      name: "removeSkill",
      summary: "Delete a skill and its files",
      method: "DELETE",
      path: "/api/v1/skills/{name}",
      input: named,
      output: skillSchema,
      async handle(input) {
        const skill = skillNamed(input);
        await library.remove(skill);
        return skillView(skill);
      },
    }),
  ];
}
