import type { Runtime } from "../../runtime/runtime.ts";
import type { Command } from "./commands.ts";

// PLACEHOLDER
export function skillCommands(_runtime: Runtime): Command[] {
  return [];
}
