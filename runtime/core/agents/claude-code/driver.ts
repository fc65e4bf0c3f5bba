import type { Driver } from "../cli/driver.ts";
import { lockedVariables } from "./lockdown.ts";
import { ClaudeThread } from "./thread.ts";

/** A process of Claude Code holds one conversation. */
export const claudeCode: Driver = {
  npmPackage: "@anthropic-ai/claude-code",
  minVersion: "2.1.358",
  signInArguments: ["auth", "login"],
  statusArguments: ["auth", "status"],
  variables: lockedVariables,
  connect: (installation) => (setup, host) => new ClaudeThread(installation, setup, host),
};
