import type { Tool } from "../../core/tools/tool.ts";
import { memoryRead, memorySearch } from "./reading-tools.ts";
import { memoryCorrect, memoryForget, memorySave, type WritingParts } from "./writing-tools.ts";

export function memoryTools(parts: WritingParts): Tool[] {
  return [
    memorySave(parts),
    memorySearch(parts.memory),
    memoryRead(parts.workspaces),
    memoryCorrect(parts),
    memoryForget(parts),
  ];
}
