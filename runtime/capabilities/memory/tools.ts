import type { ToolRegistry } from "../../core/tools/registry.ts";
import { memoryEdit } from "./edit.ts";
import { memoryRead, memorySearch } from "./reading-tools.ts";
import { memoryCorrect, memoryForget, memorySave, type WritingParts } from "./writing-tools.ts";

export function addMemoryTools(tools: ToolRegistry, parts: WritingParts): void {
  tools.register(
    memorySave(parts),
    memorySearch(parts.memory),
    memoryRead(parts.workspaces),
    memoryCorrect(parts),
    memoryForget(parts),
    memoryEdit(parts),
  );
}
