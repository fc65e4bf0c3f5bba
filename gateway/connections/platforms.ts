import type { Platforms } from "../../runtime/capabilities/capability.ts";
import { addressOf, parseAddress } from "../address.ts";
import type { LiveConfig } from "../config/live.ts";
import { channelOf, type OpenChannel, placeOf } from "./open-channel.ts";

/** Asks the platforms on behalf of the runtime. A platform that cannot answer counts as not confirming. */
export function platformsOf(config: LiveConfig, linkOf: (id: string) => OpenChannel | undefined): Platforms {
  return {
    addressOf(typed) {
      const { channel, id } = parseAddress(typed);
      const known = config.current.channels.find((candidate) => candidate.id === channel.toLowerCase());
      const parsed = known?.platform.id.safeParse(id).data;
      return known && parsed ? addressOf(known.id, parsed) : undefined;
    },

    async confirms(group, accounts) {
      const { channel, id } = parseAddress(group.address);
      const answers = accounts
        .map(parseAddress)
        .filter((account) => account.channel === channel)
        .map(async (account) => linkOf(channel)?.channel.hasMember?.(id, account.id));
      return (await Promise.allSettled(answers)).some(
        (answer) => answer.status === "fulfilled" && answer.value,
      );
    },

    async membersOf(group) {
      const { channel, id } = parseAddress(group.address);
      const members = await linkOf(channel)
        ?.channel.members?.(id)
        .catch(() => undefined);
      return members?.map((member) => ({ ...member, address: addressOf(channel, member.id) }));
    },

    async linkTo(chat, thread, platformId) {
      const openChannel = linkOf(channelOf(chat));
      if (!openChannel?.channel.linkTo) return undefined;
      return placeOf(openChannel, chat, thread)
        .then((place) => openChannel.channel.linkTo?.(place, platformId))
        .catch(() => undefined);
    },
  };
}
