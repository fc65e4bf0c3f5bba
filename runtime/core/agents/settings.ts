import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { ModelApi, ModelSettings } from "./models/settings.ts";

export const CLI_AGENTS = ["codex", "claude-code"] as const;
export const AGENTS = ["builtin", ...CLI_AGENTS] as const;
export type CliName = (typeof CLI_AGENTS)[number];
export type AgentName = (typeof AGENTS)[number];

/** What is known of each CLI without loading its code. */
export const CLIS: Readonly<Record<CliName, { title: string; program: string; api: ModelApi }>> = {
  codex: { title: "Codex", program: "codex", api: "openai-responses" },
  "claude-code": { title: "Claude Code", program: "claude", api: "anthropic" },
};

export interface AgentSettings {
  /** The first is the default. */
  readonly models: readonly ModelSettings[];
  /** The default one. */
  readonly agent: AgentName;
  /** The agents, beside the built-in one, that the configuration names. */
  readonly clis: readonly CliSettings[];
}

export interface CliSettings {
  readonly name: CliName;
  /** The program, and any arguments that come before Foyer's. */
  readonly command: readonly string[];
  /** What it answers with, unless another model is chosen. */
  readonly model: ModelSettings;
  /** How many conversations it holds at once. */
  readonly conversations: number;
  readonly idleMs: number;
}

/** The agents that the configuration names, the default first. */
export function agentsNamed({ agent, clis }: Pick<AgentSettings, "agent" | "clis">): AgentName[] {
  return [...new Set<AgentName>([agent, "builtin", ...clis.map(({ name }) => name)])];
}

/** The configured agents that have a usable model. */
export function usableAgents(settings: AgentSettings): AgentName[] {
  return agentsNamed(settings).filter((name) => modelsOf(name, settings).length > 0);
}

/** The models that an agent can use, its default first. */
export function modelsOf(agent: AgentName, { models, clis }: AgentSettings): readonly ModelSettings[] {
  if (agent === "builtin") return models;
  const own = clis.find(({ name }) => name === agent)?.model;
  return own ? [own, ...models.filter(({ id, api }) => id !== own.id && api === own.api)] : [];
}

export function notSetUp(agent: AgentName): LocalizedText {
  return say`The agent \`${agent}\` is not set up; an owner can run \`foyer setup --agent ${agent}\` on the server.`;
}

/** Why an agent cannot use one of the configured models, if it cannot. */
export function unfitModel(
  agent: AgentName,
  modelId: string | null | undefined,
  { models }: Pick<AgentSettings, "models">,
): LocalizedText | undefined {
  const model = models.find(({ id }) => id === modelId);
  if (agent === "builtin" || !model || model.api === CLIS[agent].api) return undefined;
  const { title, api } = CLIS[agent];
  return say`${title} cannot use the model "${model.id}"; choose one with \`api: ${api}\`, or another agent.`;
}

/** The agent that was meant, in any letter case, and also as `claude`, `built-in` or `openai_codex`. */
export function findAgent<Name extends AgentName>(typed: string, among: readonly Name[]): Name | undefined {
  const plain = (name: string): string =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_-]/g, "");
  const meant = plain(typed)
    .replace(/^openai(?=codex$)/, "")
    .replace(/^claude$/, "claudecode");
  return among.find((name) => plain(name) === meant);
}
