/** The audience whose memory and files a person is viewing in the companion, and what the rules allow them there. */

import { z } from "zod";
import type { Chat } from "../../runtime/core/chats/chats.ts";
import type { PermissionRequest } from "../../runtime/core/permissions/request.ts";
import type { Asker } from "../../runtime/core/permissions/rules.ts";
import type { ApiDeps } from "../feature.ts";
import { say } from "../phrases.ts";
import type { Caller } from "./caller.ts";
import { ruleDenies } from "./caller-turns.ts";
import { Forbidden, NotFound } from "./failures.ts";
import { callersChat, workspaceField } from "./own-chat.ts";

export const whereSchema = z.strictObject({
  workspace_id: workspaceField,
  group: z.coerce.number().int().optional().describe("For owners: a group's id, in place of their own chat"),
});

export const pageSchema = whereSchema.extend({
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export const nextOffset = z.int().nullable().describe("The `offset` of the next page, if there is one");

export interface AccessContext extends Asker {
  readonly caller: Caller;
  /** Their direct chat, which is also `chat` unless they look at a group. */
  readonly own: Chat;
  /** As with a typed command, a person's own action counts as approved if they could approve it. */
  may(need: PermissionRequest): boolean;
  isDenied(need: PermissionRequest): boolean;
}

export async function accessOf(
  caller: Caller,
  { workspace_id, group }: z.output<typeof whereSchema>,
  deps: ApiDeps,
): Promise<AccessContext> {
  const { gate } = deps.runtime;
  const own = await callersChat(caller, workspace_id, deps);
  const chat = group === undefined ? own : groupsOf(caller, own, deps).find(({ id }) => id === group);
  if (!chat) throw new NotFound(say`There is no such group here.`);

  const personId = deps.context.repos.people.find(caller.account)?.personId ?? 0;
  const asker = { ...gate.personIn(personId, chat.id, ""), token: caller.token };
  return {
    ...asker,
    caller,
    own,
    may(need) {
      const { verdict } = gate.judge(need, asker);
      return verdict === "allow" || (verdict === "ask" && gate.mayDecide(caller.account, [need], asker));
    },
    isDenied: (need) => gate.judge(need, asker).verdict === "deny",
  };
}

/** The approved groups of a workspace, for an owner. Nobody is shown another person's direct chat. */
export function groupsOf({ isOwner }: Caller, { workspace }: Chat, { context }: ApiDeps): Chat[] {
  const groups = isOwner ? context.repos.chats.groups() : [];
  return groups
    .filter((group) => group.mode !== null && group.workspace === workspace)
    .sort((a, b) => a.title.localeCompare(b.title));
}

export function demand(access: AccessContext, need: PermissionRequest): void {
  if (access.may(need)) return;
  throw new Forbidden(
    access.isDenied(need)
      ? ruleDenies(need.scope)
      : say`That takes \`${need.scope}\`, which an owner has not given you there. Ask the agent in a chat, and the request is put to an owner.`,
  );
}
