import { formatSlack } from "../../formatters/slack.ts";
import type { Channel, Network } from "../port.ts";
import { Api } from "./api.ts";
import { Directory, linkTo } from "./directory.ts";
import { files } from "./files.ts";
import { history, lookUp } from "./history.ts";
import { listen } from "./listen.ts";
import { edits, send, typing } from "./outbound.ts";
import type { SlackSettings } from "./settings.ts";

/** One message a second in each chat, with the short bursts that Slack allows. */
const CHAT_RATE = { count: 3, perMs: 3000 };

export function createChannel(settings: SlackSettings, network: Network): Channel {
  const api = new Api(settings, network);
  const directory = new Directory(api);
  return {
    format: formatSlack,
    listen: (inbox, signal) => listen(api, directory, inbox, signal),
    send: (to, message) => send(api, to, message),
    directChat: (userId) => directory.directChat(userId),

    pace: { direct: CHAT_RATE, group: CHAT_RATE },
    offline: {
      afterMs: 5 * 60_000,
      loses: {
        en: "slash commands, button presses, edits, deletions and replies in older threads",
        zh: "斜杠命令、按钮点击、编辑、删除和较早消息列中的回复",
      },
    },
    threads: { under: (messageId) => messageId },
    buttons: { maxValueBytes: 2000 },
    edits: edits(api),
    typing: typing(api),
    files: files(api),
    history: history(api, directory),
    lookUp: (place, key, sinceMs) => lookUp(api, directory, place, key, sinceMs),
    members: (chatId) => directory.members(chatId),
    guests: (chatId, signal) => directory.guests(chatId, signal),
    hasMember: async (chatId, userId) => (await directory.memberIds(chatId)).has(userId),
    linkTo: (place, messageId) => linkTo(directory, place, messageId),
  };
}
