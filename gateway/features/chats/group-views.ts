import { z } from "zod";
import { type Chat, DEFAULT_WORKSPACE, isGroup } from "../../../runtime/core/chats/chats.ts";
import { parseAddress } from "../../address.ts";
import { type ChannelConfig, canListenAt } from "../../config/channels.ts";
import { channelOf } from "../../connections/open-channel.ts";
import type { ApiDeps } from "../../feature.ts";
import { NotFound } from "../../http/failures.ts";
import { say } from "./phrases.ts";

export const modeSchema = z.enum(["mention", "listen"]);

export const groupSchema = z.object({
  address: z.string(),
  title: z.string(),
  mode: modeSchema.nullable().describe("Null until an owner approves it"),
  external: z.boolean(),
  configured: z.boolean().describe("Named in foyer.yaml"),
  standing: z.enum(["waiting", "approved", "unread", "declined", "withdrawn"]),
  platform: z.string().nullable().describe("Null where its channel was removed"),
  can_listen: z.boolean().describe("Its platform gives a bot more than mentions"),
  unconfirmed: z.boolean().describe("Its platform made it external, and no owner has confirmed that"),
  workspace_id: z.string(),
});
type Group = z.infer<typeof groupSchema>;

export const groupDetail = groupSchema.extend({
  admits: z.boolean().describe("Its people are members, and so is whoever joins it"),
  is_open: z.boolean().describe("It is external or public, so it lets nobody in"),
  has_set_aside: z.boolean(),
  has_history: z
    .boolean()
    .nullable()
    .describe("Its platform gives bots the past. Null while its channel is down"),
});

export interface GroupViews {
  list(): Group[];
  describe(chat: Chat): Group;
  detail(address: string): z.infer<typeof groupDetail>;
}

export function groupViews({
  context: { repos, config },
  runtime,
  admission,
  connections,
}: ApiDeps): GroupViews {
  const { chats, entryRequests } = repos;

  function channelAt(address: string): ChannelConfig | undefined {
    return config.current.channels.find(({ id }) => id === parseAddress(address).channel);
  }

  /** Reads the requests and withdrawals once, for any number of groups. */
  function describer(): (chat: Chat) => Group {
    const requests = new Map(entryRequests.all().map((request) => [request.chatId, request]));
    const withdrawn = chats.withdrawnModes();

    function standingOf({ id, mode }: Chat): Group["standing"] {
      const request = requests.get(id);
      if (mode) return "approved";
      if (request && !request.declined) return "waiting";
      if (withdrawn.has(id)) return "withdrawn";
      return request ? "declined" : "unread";
    }

    return (chat) => {
      const { address, title, mode, external, configured, unconfirmed = false, workspace } = chat;
      const platform = channelAt(address)?.platform;
      return {
        address,
        title,
        mode,
        external,
        configured,
        standing: platform ? standingOf(chat) : "unread",
        platform: platform?.title ?? null,
        can_listen: canListenAt(address, config.current.channels),
        unconfirmed,
        workspace_id: workspace,
      };
    };
  }

  /** A group that foyer.yaml names has no row until something happens in it. */
  function unmet(address: string): Chat | undefined {
    const named = config.current.roster.groups.get(address);
    const blank = { id: 0, formerAddress: null, platform: "", title: "", personId: null, account: null };
    return named && { ...blank, ...named, address, workspace: DEFAULT_WORKSPACE, configured: true };
  }

  return {
    describe: (chat) => describer()(chat),
    list() {
      const met = chats.groups();
      const known = new Set(met.flatMap(({ address, formerAddress }) => [address, formerAddress]));
      const others = [...config.current.roster.groups.keys()].filter(
        (address) => !known.has(address) && !chats.find(address),
      );
      return [...met, ...others.flatMap((address) => unmet(address) ?? [])].map(describer());
    },
    detail(address) {
      const chat = chats.find(address) ?? unmet(address);
      if (!chat || !isGroup(chat) || chat.unattended)
        throw new NotFound(say`Foyer knows no group by that address.`);
      return {
        ...describer()(chat),
        admits: chats.admits(chat.id),
        is_open: admission.isOpen(chat),
        has_set_aside:
          chats.hasHistoryAside(chat.id) || runtime.workspaces.groupsSetAside().includes(chat.id),
        has_history: connections.openChannel(channelOf(chat)) ? admission.hasHistory(chat) : null,
      };
    },
  };
}
