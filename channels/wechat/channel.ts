import { formatWechat } from "../../formatters/wechat.ts";
import type { Channel, Network, Notes } from "../port.ts";
import { permanentError } from "../shared/requests.ts";
import { Client, Session } from "./client.ts";
import { download, MAX_DOWNLOAD_BYTES } from "./download.ts";
import { botIdOf } from "./identity.ts";
import { listen } from "./listen.ts";
import { createTyping, sendText } from "./outbound.ts";
import { DEFAULT_SENDS, id, type WechatSettings } from "./settings.ts";
import { MAX_UPLOAD_BYTES, sendFile } from "./upload.ts";

const DAY_MS = 24 * 3_600_000;
/** Bursts within a second are reported to be refused like a spent count. */
const PACE = { count: 1, perMs: 1100 };

export function createChannel(settings: WechatSettings, network: Network, notes: Notes): Channel {
  const client = new Client(settings, network);
  const session = new Session(notes, botIdOf(settings.token));
  return {
    format: formatWechat,
    listen: (inbox, signal) => listen(client, session, inbox, signal),
    send: (to, message) => sendText(client, session, to, message),
    directChat,

    pace: { direct: PACE, group: PACE },
    // Polls resume from the cursor, but nobody knows how far back. A day is how long a message can be answered.
    offline: {
      afterMs: DAY_MS,
      loses: {
        en: "any messages from that time that get no answer now",
        zh: "这段时间发来而现在仍未得到回复的消息",
      },
    },
    window: { sends: settings.sendsPerMessage ?? DEFAULT_SENDS, lastsMs: DAY_MS },
    typing: createTyping(client, session),
    files: {
      maxDownloadBytes: MAX_DOWNLOAD_BYTES,
      maxUploadBytes: MAX_UPLOAD_BYTES,
      download: (ref, signal) => download(client, ref, signal),
      send: (to, file) => sendFile(client, session, to, file),
    },
  };
}

/** A direct chat has its user's id. */
async function directChat(userId: string): Promise<string> {
  if (id.safeParse(userId).success) return userId;
  throw permanentError(`"${userId}" is not a WeChat user's id, which ends in @im.wechat.`);
}
