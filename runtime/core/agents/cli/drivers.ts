import type { CliName } from "../settings.ts";
import type { Driver } from "./driver.ts";

export const DRIVERS: Readonly<Record<CliName, () => Promise<Driver>>> = {
  codex: async () => (await import("../codex/driver.ts")).codex,
  "claude-code": async () => (await import("../claude-code/driver.ts")).claudeCode,
};
