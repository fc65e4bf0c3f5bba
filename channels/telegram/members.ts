import { ChannelError } from "../port.ts";
import type { Client } from "./client.ts";
import { toChannelError } from "./failures.ts";
import { memberSchema, type RawMember } from "./updates.ts";

const INSIDE = new Set(["creator", "administrator", "member"]);

const NEEDS_ADMIN =
  "Telegram would not say whether this person is in the group. Make the bot an admin of the group.";
/** What a bot that is no admin gets about someone it has not seen lately, in the group or not. */
const WITHHELD = /user not found|(USER|PARTICIPANT)_ID_INVALID|ADMIN_REQUIRED/i;

export async function hasMember(client: Client, chatId: string, userId: string): Promise<boolean> {
  if (!isUserId(userId)) return false;

  let answer: unknown;
  try {
    answer = await client.api.getChatMember(chatId, Number(userId));
  } catch (error) {
    const failure = client.explain(error);
    if (failure.reason.includes("member not found")) return false;
    throw WITHHELD.test(failure.reason) ? new ChannelError(NEEDS_ADMIN) : toChannelError(failure);
  }

  const member = memberSchema.safeParse(answer).data;
  if (!member) throw new ChannelError("Telegram's answer about a group's member could not be read.");
  return isInside(member);
}

/** Restrictions outlast a membership, so that status alone does not tell. */
export function isInside({ status, is_member }: RawMember): boolean {
  return status === "restricted" ? is_member === true : INSIDE.has(status);
}

export function isUserId(id: string): boolean {
  return /^\d+$/.test(id);
}
