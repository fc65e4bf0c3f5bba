import type { ModelSettings } from "./agents/models/settings.ts";
import type { AgentName, CliSettings } from "./agents/settings.ts";
import type { Language } from "./language/phrase.ts";
import type { Budgets } from "./permissions/budgets.ts";
import type { Rule } from "./permissions/rules.ts";

/** What the runtime needs of the configuration. It asks anew each time, so a reload applies at once. */
export interface Settings {
  readonly timezone: string;
  /** The first is the default. */
  readonly models: readonly ModelSettings[];
  /** The default one. */
  readonly agent: AgentName;
  /** The agents, beside the built-in one, that the configuration names. */
  readonly clis: readonly CliSettings[];
  readonly limits: TurnLimits;
  readonly roster: Roster;
  readonly rules: readonly Rule[];
  /** Members who may decide approvals beside the owners, for the scopes that match. */
  readonly approvers: readonly { readonly scope: string; readonly accounts: readonly string[] }[];
  readonly budgets: Budgets;
  readonly folders: readonly AttachedFolder[];
  /** The default one is always among them. */
  readonly workspaces: readonly WorkspaceSettings[];
  /** The language of Foyer's own messages in a chat. */
  languageAt(address: string): Language;
}

export interface WorkspaceSettings {
  readonly id: string;
  /** The id of its default model, where that is not the first. */
  readonly model: string | undefined;
  readonly agent: AgentName | undefined;
}

export interface TurnLimits {
  readonly concurrentTurns: number;
  readonly stepsPerTurn: number;
  readonly toolCallsPerTurn: number;
  readonly repeatedCalls: number;
  readonly messagesPerTurn: number;
}

export interface AttachedFolder {
  readonly name: string;
  /** Without links. */
  readonly path: string;
  /** Groups by their address, and people by an account. */
  readonly audiences: readonly string[];
}

export type Role = "owner" | "member";
export type GroupMode = "mention" | "listen";

/** Whom the configuration names. The store adds those who were let in while Foyer ran. */
export interface Roster {
  readonly channels: readonly string[];
  readonly accounts: ReadonlyMap<string, Role>;
  readonly groups: ReadonlyMap<string, { readonly mode: GroupMode; readonly external: boolean }>;
  /** Whether the account is on a channel that admits everyone. */
  isOpenTo(account: string): boolean;
  /** Whether an account or a chat is on a channel that the configuration no longer has. */
  isRemoved(address: string): boolean;
}
