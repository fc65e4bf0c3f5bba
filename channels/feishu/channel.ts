import { formatFeishu } from "../../formatters/feishu.ts";
import type { Channel, Network, Notes } from "../port.ts";
import { Missing } from "../shared/missing.ts";
import { permanentError } from "../shared/requests.ts";
import { Api } from "./api.ts";
import { Directory, hasMember, members } from "./directory.ts";
import { files } from "./files.ts";
import { history } from "./history.ts";
import { whyUnheard } from "./identity.ts";
import { listen } from "./listen.ts";
import { type Ability, send } from "./outbound.ts";
import { type FeishuSettings, isPerson } from "./settings.ts";
import { CardStreams } from "./streams.ts";
import { TypingReactions } from "./typing.ts";

/** Feishu allows five a second. A group shares them among all its bots. */
const CHAT_RATE = { count: 4, perMs: 1000 };

const BY_NAME = "Feishu has emoji of its own. Give one by its name, such as THUMBSUP, DONE, OK or Pin.";

export function createChannel(settings: FeishuSettings, network: Network, notes: Notes): Channel {
  const api = new Api(settings, network);
  const directory = new Directory(api, notes);
  const missing = new Missing<Ability>();
  const streams = new CardStreams(api, directory, notes, missing);
  const typing = new TypingReactions(api, notes);
  return {
    format: formatFeishu,
    listen(inbox, signal) {
      void typing.signs.removeStale();
      return listen(api, directory, inbox, signal);
    },
    send: (to, message) => send(api, to, message),
    directChat,

    pace: { overall: { count: 15, perMs: 1000 }, direct: CHAT_RATE, group: CHAT_RATE },
    offline: {
      afterMs: 6 * 3_600_000,
      loses: {
        en: "recalls, reactions, replies in older threads and messages from people who had never written to the bot",
        zh: "撤回操作、表情回应、较早话题中的回复和首次联系机器人的私信",
      },
    },
    threads: { under: (messageId) => messageId },
    buttons: { maxValueBytes: 500 },
    edits: streams.edits,
    streams,
    lookUp: (place, key) => streams.lookUp(place, key),
    warnings: missing.warnings,
    typing: settings.typing === false ? undefined : typing,
    files: files(api),
    history: history(api, directory),
    reactions: { whyUnheard: async (_chatId, { typed }) => (/^:?\w+:?$/.test(typed) ? undefined : BY_NAME) },
    whyUnheard: (_chatId, from) => whyUnheard(api, from),
    members: (chatId) => members(api, directory, chatId),
    hasMember: (chatId, userId) => hasMember(api, chatId, userId),
    linkTo: async (_place, messageId) => (await directory.peek(messageId))?.message_app_link,
  };
}

/** Any other id than a person's would lead private words into a group. */
async function directChat(userId: string): Promise<string> {
  if (isPerson(userId)) return userId;
  throw permanentError(`"${userId}" is not a Feishu user's id, which starts with ou_.`);
}
