import type { FormatOptions } from "../../channels/port.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import type { OutboxItem } from "../../runtime/core/outbox/outbox.ts";
import { mentionedIn } from "../../runtime/core/people/mentions.ts";
import type { Account } from "../../runtime/core/people/people.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import { parseAddress } from "../address.ts";
import type { OpenChannel } from "../connections/open-channel.ts";

const MAX_NOTIFIED = 15;

/**
 * Those whom an outbox item may notify: the first few whom it mentions, if they are in its group. Only an agent's
 * words and a post notify. Foyer's own notices and a command's output quote other people's text, and never do.
 */
export async function notifiedBy(
  { text, kind, turnId, chatId }: OutboxItem,
  { id: channelId, channel }: OpenChannel,
  { chats, people, turns }: Repositories,
): Promise<FormatOptions["people"]> {
  const named = mentionedIn(text).slice(0, MAX_NOTIFIED);
  if (named.length === 0) return undefined;
  const chat = chats.get(chatId);
  const isSpoken = turnId === null ? kind === "reply" : turns.get(turnId).work.kind === "agent";
  if (!isSpoken || !isGroup(chat)) return undefined;

  const accounts = named
    .flatMap((personId) => people.accountsOf(personId))
    .filter(({ address }) => parseAddress(address).channel === channelId);
  let heard: Account[] | undefined;
  const found = await Promise.all(
    accounts.map(async ({ address, personId, name }) => {
      const { id } = parseAddress(address);
      const isListed = await channel.hasMember?.(parseAddress(chat.address).id, id).catch(() => undefined);
      if (isListed === undefined) heard ??= people.heardIn(chatId);
      const isIn = isListed ?? heard?.some((each) => each.address === address);
      return isIn ? [[personId, { id, name }] as const] : [];
    }),
  );
  return new Map(found.flat());
}
