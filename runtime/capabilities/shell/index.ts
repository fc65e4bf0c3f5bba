import type { Capability, CapabilityDeps } from "../capability.ts";
import type { ShellSettings } from "./limits.ts";
import { shellRun } from "./shell.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly shell: ShellSettings;
  }
}

export const scopes = ["shell.run", "shell.network"];

export function open({ settings, workspaces, clock, path, home }: CapabilityDeps): Capability {
  return {
    tools: [
      shellRun({
        settings: () => settings().shell,
        foldersOf: (chat) => workspaces.foldersOf(chat),
        clock,
        path,
        home,
      }),
    ],
  };
}
