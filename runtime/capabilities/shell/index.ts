import type { Chat } from "../../core/chats/chats.ts";
import type { Folders } from "../../core/files/folders.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { Capability, CapabilityDeps } from "../capability.ts";
import { Jobs } from "./jobs.ts";
import type { ShellSettings } from "./limits.ts";
import { say } from "./phrases.ts";
import { shellRun } from "./shell.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly shell: ShellSettings;
  }
}

export const scopes: Scopes = {
  "shell.run": () => say`running a command`,
  "shell.network": () => say`letting a command use the network`,
};

export function open(deps: CapabilityDeps): Capability {
  const { settings, workspaces, clock, path, home } = deps;
  const jobs = new Jobs(deps);
  deps.waits.addKind(jobs);
  const foldersOf = (chat: Chat): Folders => workspaces.foldersOf(chat);
  return {
    tools: [shellRun({ settings: () => settings().shell, foldersOf, clock, path, home, jobs })],
    start: () => jobs.recover(),
    stop: () => jobs.stop(),
  };
}
