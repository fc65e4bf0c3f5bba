/** The caller's direct chat in each workspace. It is the audience in which their sessions and searches resolve. */
import { type Chat, DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import { LOCAL_OWNER } from "../address.ts";
import type { ApiParts } from "./route.ts";
import { workspaceNamed } from "./workspace-id.ts";

export const OWNER_NAME = "Owner";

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
