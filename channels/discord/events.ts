import { z } from "zod";
import type { Inbound, Inbox } from "../port.ts";
import type { Api } from "./api.ts";
import { chatInfoOf, type Directory, type Location } from "./directory.ts";
import { unlessRefused } from "./failures.ts";
import { senderOf, toMessage } from "./messages.ts";
import { arrivedGuild, rawChannel, rawDeletion, rawMessage, rawPress, snowflake } from "./payloads.ts";
import { ChannelType, InteractionResponseType, Routes } from "./sdk.ts";
import type { Dispatch } from "./socket.ts";

const departedGuild = z.object({ id: snowflake, unavailable: z.boolean().optional() });

/** Turns the gateway's events into Foyer's. One that is malformed, unknown or of no interest gives nothing. */
export class Events {
  readonly #api: Api;
  readonly #directory: Directory;
  #guildIds = new Set<string>();

  constructor(api: Api, directory: Directory) {
    this.#api = api;
    this.#directory = directory;
  }

  /** Each session announces the bot's servers as if it had just joined them. */
  expect(guildIds: readonly string[]): void {
    this.#guildIds = new Set(guildIds);
  }

  /** Rejects when Discord cannot say just now where an event happened, so that the event comes again. */
  async deliver(event: Dispatch, inbox: Inbox, signal: AbortSignal): Promise<void> {
    const events = (await this.#translate(event, signal).catch(unlessRefused)) ?? [];
    if (events.length > 0) await inbox.accept(events);
    if (events[0]?.kind === "press") this.#stopSpinner(event.data);
    if (events[0]?.kind === "joined") this.#guildIds.add(arrivedGuild.parse(event.data).id);
  }

  async #translate({ name, data }: Dispatch, signal: AbortSignal): Promise<Inbound[]> {
    if (name === "MESSAGE_CREATE") return this.#message(data, signal);
    if (name === "MESSAGE_UPDATE") return this.#edit(data, signal);
    if (name === "MESSAGE_DELETE" || name === "MESSAGE_DELETE_BULK") return this.#deletion(data, signal);
    if (name === "INTERACTION_CREATE") return this.#press(data, signal);
    if (name === "GUILD_CREATE") return this.#arrival(data);
    this.#takeNote(name, data);
    return [];
  }

  async #message(data: unknown, signal: AbortSignal): Promise<Inbound[]> {
    const raw = rawMessage.safeParse(data).data;
    const message = raw && (await toMessage(raw, await this.#locate(raw, signal), this.#directory, signal));
    return message ? [message] : [];
  }

  /** A preview, a pin or a new thread updates a message too, but sets no time of editing. */
  async #edit(data: unknown, signal: AbortSignal): Promise<Inbound[]> {
    if (!rawMessage.safeParse(data).data?.edited_timestamp) return [];
    const [message] = await this.#message(data, signal);
    if (message?.kind !== "message" || message.sender.kind === "self") return [];
    return [{ kind: "revision", chatId: message.chat.id, messageId: message.id, text: message.text }];
  }

  async #deletion(data: unknown, signal: AbortSignal): Promise<Inbound[]> {
    const raw = rawDeletion.safeParse(data).data;
    if (!raw) return [];
    const { chat } = await this.#locate(raw, signal);
    const ids = raw.id ? [raw.id] : raw.ids;
    return ids.map((messageId) => ({ kind: "revision", chatId: chat.id, messageId, text: null }));
  }

  async #press(data: unknown, signal: AbortSignal): Promise<Inbound[]> {
    const raw = rawPress.safeParse(data).data;
    const user = raw?.member?.user ?? raw?.user;
    if (!raw || !user) return [];
    const { chat, thread } = await this.#locate(raw, signal);
    const sender = senderOf(user, await this.#directory.self(signal));
    return [{ kind: "press", id: raw.id, chat, thread, sender, value: raw.data.custom_id }];
  }

  /** One channel stands for a new server, or the owners would be asked about each. The rest ask when used. */
  #arrival(data: unknown): Inbound[] {
    const guild = arrivedGuild.safeParse(data).data;
    if (!guild) return [];
    for (const channel of [...guild.channels, ...guild.threads]) {
      this.#directory.learn({ ...channel, guild_id: guild.id });
    }
    const texts = guild.channels.filter(({ type }) => type === ChannelType.GuildText);
    const main = texts.find(({ id }) => id === guild.system_channel_id) ?? texts[0];
    return main && !this.#guildIds.has(guild.id) ? [{ kind: "joined", chat: chatInfoOf(main) }] : [];
  }

  #takeNote(name: string, data: unknown): void {
    const channel = /^(CHANNEL|THREAD)_(CREATE|UPDATE|DELETE)$/.test(name) && rawChannel.safeParse(data).data;
    if (channel && name.endsWith("DELETE")) this.#directory.channels.delete(channel.id);
    else if (channel) this.#directory.learn(channel);

    if (name.startsWith("GUILD_ROLE_")) this.#directory.roles.clear();

    // An outage takes a server away too, but marks it as unavailable.
    const guild = name === "GUILD_DELETE" && departedGuild.safeParse(data).data;
    if (guild && !guild.unavailable) this.#guildIds.delete(guild.id);
  }

  /** Only a direct chat's events name no server. */
  #locate(where: { channel_id: string; guild_id?: string }, signal: AbortSignal): Promise<Location> {
    const { channel_id: id, guild_id: guildId } = where;
    if (!guildId && !this.#directory.channels.get(id)) this.#directory.learn({ id, type: ChannelType.DM });
    return this.#directory.locate(id, signal);
  }

  /** Best effort: the press is stored, and Discord takes an answer for only three seconds. */
  #stopSpinner(data: unknown): void {
    const { id, token } = rawPress.parse(data);
    const answer = { auth: false, body: { type: InteractionResponseType.DeferredMessageUpdate } };
    this.#api.call("post", Routes.interactionCallback(id, token), z.unknown(), answer).catch(() => {});
  }
}
