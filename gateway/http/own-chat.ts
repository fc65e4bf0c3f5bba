/** The caller's chat: the audience in which their sessions and searches resolve. */

import { type Chat, DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import type { Records } from "../../runtime/core/records.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import { LOCAL_OWNER, OWNER_NAME } from "../address.ts";
import type { ApiParts } from "../feature.ts";
import type { Caller } from "./caller.ts";
import { Forbidden } from "./failures.ts";
import { workspaceNamed } from "./workspace-id.ts";
export async function callersChat(
  { token }: Caller,
  typedWorkspace: string | null | undefined,
  parts: ApiParts,
): Promise<Chat> {
  if (!token) return ownChat(typedWorkspace, parts);
  const chat = parts.basics.records.chats.get(token.chatId);
  const typed = typedWorkspace?.trim().toLowerCase();
  if (typed && typed !== chat.workspace)
    throw new Forbidden(`This token is for the workspace "${chat.workspace}". Leave workspace_id out.`);
  return chat;
}

/** The owner has a direct chat in each workspace. */
export async function ownChat(typedWorkspace: string | null | undefined, parts: ApiParts): Promise<Chat> {
  const { store, chats, people } = parts.basics.records;
  const workspace = workspaceNamed(typedWorkspace, parts.basics);
  const address = workspace === DEFAULT_WORKSPACE ? LOCAL_OWNER : `${LOCAL_OWNER}.${workspace}`;
  return (
    chats.find(address) ??
    store.write(() => {
      const owner = people.meet(LOCAL_OWNER, OWNER_NAME);
      const { id } = chats.meet(address, parts.connections.local.title, OWNER_NAME, owner);
      chats.setWorkspace(id, workspace);
      return chats.get(id);
    })
  );
}

/** Whether a turn lies in one of the caller's own sessions, and not merely in their audience. */
export function isCallersTurn({ token }: Caller, { tokenId, chatId }: Turn, { chats }: Records): boolean {
  if (token) return tokenId === token.id;
  return tokenId === null && chats.get(chatId).account === LOCAL_OWNER;
}
