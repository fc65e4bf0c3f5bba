import { z } from "zod";
import type { ToolContext } from "../../../core/tools/tool.ts";
import { isTypedCall } from "../../../core/turns/turns.ts";
import type { ScheduleDeps } from "../deps.ts";
import type { Viewer } from "../visibility.ts";

export const idInput = z.coerce.number().int().min(1).describe("As schedule_list shows it");

export function viewerOf({ turn, chat }: ToolContext, { gate }: ScheduleDeps): Viewer {
  return {
    personId: turn.askerId,
    isOwner: gate.askerOf(turn).role === "owner",
    chat,
    isTyped: isTypedCall(turn),
  };
}
