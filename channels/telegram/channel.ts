import { formatTelegram } from "../../formatters/telegram.ts";
import { type Channel, ChannelError, type Network, type Place } from "../port.ts";
import { createClient } from "./client.ts";
import { createFiles } from "./files.ts";
import { listen } from "./listen.ts";
import { hasMember, isUserId } from "./members.ts";
import { edit, remove, send, showTyping } from "./outbound.ts";
import type { TelegramSettings } from "./settings.ts";

/** A supergroup's id is this number, less the id that links use. */
const SUPERGROUP_BASE = -1_000_000_000_000;

export function openChannel(settings: TelegramSettings, network: Network): Channel {
  const client = createClient(settings, network);
  return {
    format: formatTelegram,
    listen: (inbox, signal) => listen(client, inbox, signal),
    send: (to, message) => send(client, to, message),
    directChat,

    // Telegram counts on arrival, so its windows of a second and a minute get some slack.
    pace: {
      overall: { count: 30, perMs: 1100 },
      direct: { count: 3, perMs: 3000 },
      group: { count: 20, perMs: 61_000 },
    },
    offline: {
      afterMs: 24 * 3_600_000,
      loses: { en: "messages more than 24 hours old", zh: "超过 24 小时的消息" },
    },
    buttons: { maxValueBytes: 64 },
    edits: {
      gapMs: { direct: 1100, group: 3100 },
      apply: (place, messageId, message) => edit(client, place, messageId, message),
      remove: (place, messageId) => remove(client, place, messageId),
    },
    typing: { refreshMs: 4500, show: (place) => showTyping(client, place) },
    files: createFiles(client),
    hasMember: (chatId, userId) => hasMember(client, chatId, userId),
    linkTo,
  };
}

/** Only a supergroup's messages have addresses. They open for its members. */
async function linkTo({ chat, thread }: Place, messageId: string): Promise<string | undefined> {
  const supergroup = SUPERGROUP_BASE - Number(chat);
  if (!(supergroup > 0)) return undefined;
  return ["https://t.me/c", supergroup, thread, messageId].filter(Boolean).join("/");
}

/** A direct chat has its user's id. Any other id would lead private words into a group. */
async function directChat(userId: string): Promise<string> {
  if (isUserId(userId)) return userId;
  throw new ChannelError(`"${userId}" is not a Telegram user's id, which is a positive number.`, {
    permanent: true,
  });
}
