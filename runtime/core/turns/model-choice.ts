import { type ModelSettings, modelInUse } from "../agents/models/settings.ts";
import { type AgentName, agentsNamed, modelsOf, notSetUp, unfitModel } from "../agents/settings.ts";
import type { Spot } from "../chats/sessions.ts";
import type { Words } from "../language/phrase.ts";
import type { Records } from "../records.ts";
import type { Settings, WorkspaceSettings } from "../settings.ts";

/** What a schedule or an API caller asked for. It comes before what the chat has chosen. */
export interface Wish {
  readonly agent?: AgentName | null;
  readonly model?: string | null;
}

export interface Choice {
  readonly agent: AgentName;
  /** Those that the agent can use. */
  readonly models: readonly ModelSettings[];
  /** Undefined when there is none. */
  readonly model: ModelSettings | undefined;
  /** Why the wish cannot be met. */
  readonly problem: Words | undefined;
}

/** The model that was chosen in a thread or its chat, or else for its workspace. */
export function chosenModel(spot: Spot, records: Records, settings: Settings): string | undefined {
  return records.sessions.chosenAt(spot, "model") ?? workspaceOf(spot, records, settings)?.model;
}

/** Who answers at a spot, and with what. A choice of the chat's that no longer works gives way to the default. */
export function choiceAt(spot: Spot, records: Records, settings: Settings, wish: Wish = {}): Choice {
  const named = agentsNamed(settings);
  const inChat = records.sessions.chosenAt(spot, "agent");
  const agent =
    wish.agent ??
    named.find((name) => name === inChat) ??
    workspaceOf(spot, records, settings)?.agent ??
    settings.agent;
  const models = modelsOf(agent, settings);
  const model = modelInUse(models, wish.model ?? chosenModel(spot, records, settings));
  const problem = named.includes(agent) ? unfitModel(agent, wish.model, settings) : notSetUp(agent);
  return { agent, models, model, problem };
}

function workspaceOf(
  { chatId }: Spot,
  { chats }: Records,
  settings: Settings,
): WorkspaceSettings | undefined {
  const { workspace } = chats.get(chatId);
  return settings.workspaces.find(({ id }) => id === workspace);
}
