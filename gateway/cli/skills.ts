import type { Command } from "commander";

// PLACEHOLDER
export function addSkillCommands(_program: Command): void {}
