import { type Chat, groupsTitled, homeIdOf, isGroup, namesOf } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { sentences, type Words } from "../../core/language/phrase.ts";
import type { Plan, ToolContext } from "../../core/tools/tool.ts";
import type { RecallParts } from "./parts.ts";
import { say } from "./phrases.ts";

export const SCOPE = "chat.read";

/** The chats that a call reads, and what the gate is to judge. */
export interface Reach extends Pick<Plan, "need" | "basis"> {
  readonly chatIds: readonly number[];
  /** For the model: "this chat" or "that chat". */
  readonly name: string;
}

/**
 * This is the filter between audiences. Until a call is allowed, the asker learns nothing of which chats exist:
 * any address is asked for, known or not, and a title names only a group that they know of anyway.
 */
export async function reachOf(
  named: string | undefined,
  context: ToolContext,
  parts: RecallParts,
): Promise<Reach> {
  const { chats, people } = parts.records;
  const here = context.chat;
  const typed = named?.trim();
  if (!typed) return ownReach(context, parts);

  const address = parts.platforms.addressOf(typed);
  const chat = address
    ? (chats.directWith(address) ?? chats.find(address))
    : await titled(typed, context, parts);
  if (audienceOf(here, parts).some(({ id }) => id === chat?.id)) return ownReach(context, parts);

  const accounts = people.accountsOf(context.turn.askerId).map((account) => account.address);
  const free = !isGroup(here) && chat?.mode === "listen" && (await parts.platforms.confirms(chat, accounts));
  return {
    name: "that chat",
    chatIds: chat ? [chat.id] : [],
    need: {
      resource: address ?? chat?.address ?? "",
      aliases: chat ? namesOf(chat) : [],
      free,
      alwaysAsk: here.external,
      reads: true,
      // The card of a call in a group says by itself who will see the result.
      warning: sentences(sourceOf(chat), !isGroup(here) && say`${here.title} will see the result.`),
    },
    // A title can pass to another group.
    basis: String(chat?.id),
  };
}

function audienceOf(here: Chat, { records }: RecallParts): Chat[] {
  if (here.personId === null) return [records.chats.get(homeIdOf(here))];
  return records.chats.ofPerson(here.personId).filter(({ workspace }) => workspace === here.workspace);
}

function ownReach({ chat: here, verdict }: ToolContext, parts: RecallParts): Reach {
  const needOf = (chat: Chat): Reach["need"] => ({
    resource: chat.account ?? chat.address,
    aliases: namesOf(chat),
    free: true,
    reads: true,
  });
  const allowed = audienceOf(here, parts).filter(
    (chat) => verdict({ ...needOf(chat), scope: SCOPE }) !== "deny",
  );
  return { name: "this chat", chatIds: allowed.map(({ id }) => id), need: needOf(here) };
}

async function titled(typed: string, context: ToolContext, parts: RecallParts): Promise<Chat> {
  const groups = groupsTitled(typed, parts.records.chats.groups());
  const isKnown = await Promise.all(groups.map((group) => isKnownToAsker(group, context, parts)));
  const [group, another] = groups.filter((_, index) => isKnown[index]);
  if (group && !another) return group;

  const problem = group
    ? "Several groups have that title."
    : "The asker is not known to be in a group of that title.";
  throw new Refusal(
    `${problem} Give the chat's address, which \`!status\` shows there, or leave \`chat\` out for this chat.`,
  );
}

async function isKnownToAsker(
  group: Chat,
  { chat: here, turn, verdict }: ToolContext,
  { records: { people }, platforms }: RecallParts,
): Promise<boolean> {
  const accounts = people.accountsOf(turn.askerId).map(({ address }) => address);
  const need = { scope: SCOPE, resource: group.address, aliases: namesOf(group), reads: true };
  return (
    group.id === here.id ||
    accounts.some((account) => people.roleOf(account) === "owner") ||
    verdict({ ...need, alwaysAsk: here.external }) === "allow" ||
    platforms.confirms(group, accounts)
  );
}

function sourceOf(chat: Chat | undefined): Words {
  if (!chat) return say`Foyer knows no such chat.`;
  const name = chat.title || chat.address;
  return isGroup(chat) ? say`This reads the group “${name}”.` : say`This reads the direct chat of ${name}.`;
}
