import { LRUCache } from "lru-cache";
import type { ChatInfo } from "../port.ts";
import type { Api } from "./api.ts";
import {
  listOf,
  type RawChannel,
  type RawRole,
  type RawUser,
  rawChannel,
  rawRole,
  rawUser,
} from "./payloads.ts";
import { ChannelType, Routes } from "./sdk.ts";

/** Where a Discord channel lies in Foyer's terms. */
export interface Location {
  readonly chat: ChatInfo;
  readonly thread?: string;
  readonly guildId?: string;
}

/** A small cache of Discord's state. Anything missing is fetched again. */
export class Directory {
  readonly channels = new LRUCache<string, RawChannel>({ max: 2000 });
  /** By server. */
  readonly roles = new LRUCache<string, RawRole[]>({ max: 20 });
  /** The signed address of each file that arrived lately, by its `ref`. */
  readonly fileUrls = new LRUCache<string, string>({ max: 200 });

  #self: RawUser | undefined;

  constructor(private readonly api: Api) {}

  /** A new session has not heard of the changes since the last. */
  reset(self: RawUser): void {
    this.#self = self;
    this.channels.clear();
    this.roles.clear();
  }

  async self(signal?: AbortSignal): Promise<RawUser> {
    this.#self ??= await this.api.get(Routes.user(), rawUser, { signal });
    return this.#self;
  }

  learn({ id, type, name, guild_id, parent_id }: RawChannel): RawChannel {
    const channel = { id, type, name, guild_id, parent_id };
    this.channels.set(id, channel);
    return channel;
  }

  async channel(id: string, signal?: AbortSignal): Promise<RawChannel> {
    return (
      this.channels.get(id) ?? this.learn(await this.api.get(Routes.channel(id), rawChannel, { signal }))
    );
  }

  async locate(channelId: string, signal?: AbortSignal): Promise<Location> {
    const channel = await this.channel(channelId, signal);
    const { guild_id: guildId, parent_id: parentId } = channel;
    if (!isPublicThread(channel) || !parentId) return { chat: chatInfoOf(channel), guildId };
    return { chat: chatInfoOf(await this.channel(parentId, signal)), thread: channelId, guildId };
  }

  async rolesOf(guildId: string, signal?: AbortSignal): Promise<RawRole[]> {
    const roles =
      this.roles.get(guildId) ??
      (await this.api.get(Routes.guildRoles(guildId), listOf(rawRole), { signal }));
    this.roles.set(guildId, roles);
    return roles;
  }
}

/** A private thread has fewer readers than its channel, so it counts as a group of its own. */
export function isPublicThread({ type }: RawChannel): boolean {
  return type === ChannelType.PublicThread || type === ChannelType.AnnouncementThread;
}

/** A forum holds threads, and no messages of its own. */
export function isForum({ type }: RawChannel): boolean {
  return type === ChannelType.GuildForum || type === ChannelType.GuildMedia;
}

export function chatInfoOf({ id, type, name }: RawChannel): ChatInfo {
  return type === ChannelType.DM ? { id, kind: "direct" } : { id, kind: "group", title: name };
}
