import type { Destination } from "../runtime/capabilities/capability.ts";
import { groupsTitled, isGroup } from "../runtime/core/chats/chats.ts";
import { Refusal } from "../runtime/core/errors.ts";
import { personNamed } from "../runtime/core/people/mentions.ts";
import { readAddress } from "./config/channels.ts";
import type { GatewayContext } from "./context.ts";

/** Foyer posts only where it may also answer: to someone who was let in, or to an approved group. Call it inside a write. */
export function findDestination(typed: string, context: GatewayContext): Destination {
  const { chats, people } = context.repos;
  const personId = personNamed(typed);
  if (personId !== undefined) {
    const accounts = people.accountsOf(personId).filter(({ address }) => people.roleOf(address));
    const account = accounts.find(({ address }) => chats.directWith(address)) ?? accounts[0];
    if (!account) throw new Refusal(`${typed} is no member, so Foyer cannot write to them directly.`);
    return findDestination(account.address, context);
  }
  // A title can be any text, so it is never matched when the input could be an address.
  const titled = typed.includes(":") ? [] : groupsTitled(typed, chats.groups());
  if (titled.length > 1)
    throw new Refusal(
      "Several groups have that title. Give the address, which `!status` shows in the group.",
    );
  if (titled[0]) return { chat: titled[0], thread: "" };

  const unknown = new Refusal(
    `${typed} is neither an approved group nor a member. \`!status\` in a chat shows its address, and the agent finds a person with people_find.`,
  );
  if (!typed.includes(":")) throw unknown;
  const { roster, channels } = context.config.current;
  const { address, thread, platform } = readAddress(typed, channels);

  const known = roster.groups.has(address)
    ? chats.upsert(address, platform.title, undefined)
    : chats.find(address);
  const isPerson = roster.accounts.has(address) || people.find(address) !== undefined;
  const chat = known ?? (isPerson ? context.owners.directChat(address) : undefined);
  if (!chat || !(isGroup(chat) ? chat.mode : people.roleOf(chat.account ?? ""))) throw unknown;
  return { chat, thread };
}
