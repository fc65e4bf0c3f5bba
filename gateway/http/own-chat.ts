/** The caller's chat: the audience in which their sessions and searches resolve. */

import { z } from "zod";
import { type Chat, DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import { LOCAL_OWNER, OWNER_NAME } from "../address.ts";
import type { GatewayContext } from "../context.ts";
import type { ApiDeps } from "../feature.ts";
import type { Caller } from "./caller.ts";
import { Forbidden } from "./failures.ts";

export const workspaceField = z.string().max(100).nullish().describe('Without it, "default"');

/** The workspace that a request names. */
export function workspaceNamed(typed: string | null | undefined, { config }: GatewayContext): string {
  const id = typed?.trim().toLowerCase() || DEFAULT_WORKSPACE;
  const known = config.current.workspaces.map((workspace) => workspace.id);
  if (!known.includes(id)) throw new Refusal(`workspace_id: must be one of: ${known.join(", ")}.`);
  return id;
}

export async function callersChat(
  { token }: Caller,
  typedWorkspace: string | null | undefined,
  deps: ApiDeps,
): Promise<Chat> {
  if (!token) return ownChat(typedWorkspace, deps);
  const chat = deps.context.repos.chats.get(token.chatId);
  const typed = typedWorkspace?.trim().toLowerCase();
  if (typed && typed !== chat.workspace)
    throw new Forbidden(`This token is for the workspace "${chat.workspace}". Leave workspace_id out.`);
  return chat;
}

/** The owner has a direct chat in each workspace. */
export async function ownChat(typedWorkspace: string | null | undefined, deps: ApiDeps): Promise<Chat> {
  const { store, chats, people } = deps.context.repos;
  const workspace = workspaceNamed(typedWorkspace, deps.context);
  const address = workspace === DEFAULT_WORKSPACE ? LOCAL_OWNER : `${LOCAL_OWNER}.${workspace}`;
  return (
    chats.find(address) ??
    store.write(() => {
      const owner = people.upsert(LOCAL_OWNER, OWNER_NAME);
      const { id } = chats.upsert(address, deps.connections.local.title, OWNER_NAME, owner);
      chats.setWorkspace(id, workspace);
      return chats.get(id);
    })
  );
}

/** Whether a turn lies in one of the caller's own sessions, and not merely in their audience. */
export function isCallersTurn(
  { token }: Caller,
  { tokenId, chatId }: Turn,
  { chats }: Repositories,
): boolean {
  if (token) return tokenId === token.id;
  return tokenId === null && chats.get(chatId).account === LOCAL_OWNER;
}
