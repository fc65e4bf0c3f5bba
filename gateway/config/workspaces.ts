import { z } from "zod";
import { DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import type { WorkspaceSettings } from "../../runtime/core/settings.ts";
import { agent } from "./agents.ts";
import { modelKey } from "./models.ts";
import { section } from "./values.ts";

/** It names a folder, so it has one letter case and no dots. */
export const workspaceId = z
  .string()
  .toLowerCase()
  .regex(/^\p{L}[\p{L}\d_-]{0,63}$/u, {
    error: "must start with a letter and hold at most 64 letters, digits, dashes and underscores.",
  });

export function workspacesSchema(modelIds: readonly string[]): z.ZodType<WorkspaceSettings[]> {
  return z
    .record(
      workspaceId,
      section({ model: modelKey(modelIds).optional(), agent: agent.optional() }).optional(),
    )
    .prefault({})
    .transform((written) =>
      [...new Set([DEFAULT_WORKSPACE, ...Object.keys(written)])].map((id) => ({
        id,
        model: written[id]?.model,
        agent: written[id]?.agent,
      })),
    );
}
