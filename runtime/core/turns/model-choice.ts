import { type ModelSettings, modelInUse } from "../agents/models/settings.ts";
import { type AgentName, agentsNamed, modelsOf, notSetUp, unfitModel } from "../agents/settings.ts";
import type { ThreadRef } from "../chats/sessions.ts";
import type { LocalizedText } from "../language/phrase.ts";
import type { Repositories } from "../repositories.ts";
import type { Settings, WorkspaceSettings } from "../settings.ts";

/** What a schedule or an API caller asked for. It comes before what the chat has chosen. */
export interface RequestedModel {
  readonly agent?: AgentName | null;
  readonly model?: string | null;
}

export interface ModelChoice {
  readonly agent: AgentName;
  /** Those that the agent can use. */
  readonly models: readonly ModelSettings[];
  /** Undefined when there is none. */
  readonly model: ModelSettings | undefined;
  /** Why the requested agent or model cannot be used. */
  readonly problem: LocalizedText | undefined;
}

/** The model that was chosen in a thread or its chat, or else for its workspace. */
function chosenModel(threadRef: ThreadRef, repos: Repositories, settings: Settings): string | undefined {
  return repos.sessions.chosenAt(threadRef, "model") ?? workspaceOf(threadRef, repos, settings)?.model;
}

/** The agent and model that answer in a thread. If the chat's choice no longer works, the default is used. */
export function choiceAt(
  threadRef: ThreadRef,
  repos: Repositories,
  settings: Settings,
  wish: RequestedModel = {},
): ModelChoice {
  const named = agentsNamed(settings);
  const inChat = repos.sessions.chosenAt(threadRef, "agent");
  const agent =
    wish.agent ??
    named.find((name) => name === inChat) ??
    workspaceOf(threadRef, repos, settings)?.agent ??
    settings.agent;
  const models = modelsOf(agent, settings);
  const model = modelInUse(models, wish.model ?? chosenModel(threadRef, repos, settings));
  const problem = named.includes(agent) ? unfitModel(agent, wish.model, settings) : notSetUp(agent);
  return { agent, models, model, problem };
}

function workspaceOf(
  { chatId }: ThreadRef,
  { chats }: Repositories,
  settings: Settings,
): WorkspaceSettings | undefined {
  const { workspace } = chats.get(chatId);
  return settings.workspaces.find(({ id }) => id === workspace);
}
