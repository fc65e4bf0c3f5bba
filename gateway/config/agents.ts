import { resolve } from "node:path";
import { z } from "zod";
import type { ModelSettings } from "../../runtime/core/agents/models/settings.ts";
import {
  AGENTS,
  CLI_AGENTS,
  CLIS,
  type CliName,
  type CliSettings,
} from "../../runtime/core/agents/settings.ts";
import { DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import { MINUTE_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import type { Settings, WorkspaceSettings } from "../../runtime/core/settings.ts";
import { expandTilde } from "./home.ts";
import { modelKey } from "./models.ts";
import { oneOf, proxyFor, section, wholeNumber } from "./values.ts";

/** Each conversation is a process of Claude Code, but only a thread of Codex. */
const CONVERSATIONS: Readonly<Record<CliName, number>> = { codex: 16, "claude-code": 4 };

/** The CLI picks a sign-in's model, so these are figures that the models of both CLIs allow. */
const SIGN_IN = { contextTokens: 200_000, maxOutputTokens: 32_000, vision: true, stallMs: 300 * SECOND_MS };

const NO_COMMAND = "must be a program, or a list: [program, argument, …].";

export const agent = oneOf(AGENTS);

/** The parts of the configuration that the agents' settings depend on. */
interface AgentsContext {
  readonly models: readonly ModelSettings[];
  readonly workspaces: readonly WorkspaceSettings[];
  readonly proxy: string | undefined;
  readonly home: string;
}

type Entry = z.infer<ReturnType<typeof entrySchema>>;

/** Reads `agent` and `agents`. A CLI is used only if one of them, or a workspace, names it. */
export function agentsSchema(around: AgentsContext): z.ZodType<Pick<Settings, "agent" | "clis">> {
  const { models, workspaces } = around;
  const agents = section({
    codex: entrySchema("codex", models).optional(),
    "claude-code": entrySchema("claude-code", models).optional(),
  });
  return z.object({ agent: agent.optional(), agents: agents.default({}) }).transform((written) => {
    const named = [written.agent, ...Object.keys(written.agents), ...workspaces.map(({ agent }) => agent)];
    const clis = CLI_AGENTS.filter((name) => named.includes(name)).map((name) =>
      resolveCli(name, written.agents[name] ?? {}, around),
    );
    const onlyChoice = models.length === 0 ? clis[0]?.name : undefined;
    return { agent: written.agent ?? onlyChoice ?? "builtin", clis };
  });
}

function entrySchema(name: CliName, models: readonly ModelSettings[]) {
  const { title, api } = CLIS[name];
  const speaksIt = (id: string | undefined): boolean =>
    models.every((model) => model.id !== id || model.api === api);
  return section({
    command: z
      .union(
        [z.string().transform((program) => [program]), z.array(z.string()).min(1, NO_COMMAND)],
        NO_COMMAND,
      )
      .optional(),
    model: modelKey(models.map(({ id }) => id))
      .refine(speaksIt, {
        error: `must name a model with \`api: ${api}\`, the only API that ${title} speaks.`,
      })
      .optional(),
    signInModel: z.string().optional(),
    conversations: wholeNumber(1, 1000).optional(),
    idleMinutes: wholeNumber(1, 10_080).optional(),
  }).refine(({ model, signInModel }) => !(model && signInModel), {
    error: "takes either `model`, which uses that model's key, or `signInModel`.",
  });
}

function resolveCli(name: CliName, entry: Entry, { models, proxy, home }: AgentsContext): CliSettings {
  const [program = CLIS[name].program, ...args] = entry.command ?? [];
  const signIn: ModelSettings = {
    ...SIGN_IN,
    id: `${name}:sign-in`,
    isSignIn: true,
    preset: undefined,
    configured: SIGN_IN,
    api: CLIS[name].api,
    model: entry.signInModel ?? "",
    baseUrl: "",
    apiKey: undefined,
    fallback: undefined,
    proxy: proxyFor(undefined, proxy),
  };
  return {
    name,
    command: [program.includes("/") ? resolve(home, expandTilde(program)) : program, ...args],
    model: models.find(({ id }) => id === entry.model) ?? signIn,
    conversations: entry.conversations ?? CONVERSATIONS[name],
    idleMs: (entry.idleMinutes ?? 5) * MINUTE_MS,
  };
}

/** It names a folder, so it has one letter case and no dots. */
export const workspaceId = z
  .string()
  .toLowerCase()
  .regex(/^\p{L}[\p{L}\d_-]{0,63}$/u, {
    error: "must start with a letter and hold at most 64 letters, digits, dashes and underscores.",
  });

export function workspacesSchema(modelIds: readonly string[]): z.ZodType<WorkspaceSettings[]> {
  return z
    .record(
      workspaceId,
      section({ model: modelKey(modelIds).optional(), agent: agent.optional() }).optional(),
    )
    .prefault({})
    .transform((written) =>
      [...new Set([DEFAULT_WORKSPACE, ...Object.keys(written)])].map((id) => ({
        id,
        model: written[id]?.model,
        agent: written[id]?.agent,
      })),
    );
}
