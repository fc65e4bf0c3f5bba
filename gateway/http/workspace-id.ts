import { z } from "zod";
import { DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { GatewayContext } from "../context.ts";

export const workspaceField = z.string().max(100).nullish().describe('Without it, "default"');

/** The workspace that a request names. */
export function workspaceNamed(typed: string | null | undefined, { config }: GatewayContext): string {
  const id = typed?.trim().toLowerCase() || DEFAULT_WORKSPACE;
  const known = config.current.workspaces.map((workspace) => workspace.id);
  if (!known.includes(id)) throw new Refusal(`workspace_id: must be one of: ${known.join(", ")}.`);
  return id;
}
