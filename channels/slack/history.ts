import type { History, Message, Place } from "../port.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { hasCode, SlackFailure } from "./failures.ts";
import { isOwn, toMessage } from "./messages.ts";
import { KEY_EVENT_TYPE } from "./outbound.ts";
import { type SlackMessage, slackMessage } from "./payloads.ts";

export function history(api: Api, directory: Directory): History {
  return {
    chats: (signal) => directory.chats(signal),

    async read(place, sinceMs, signal, untilMs): Promise<Message[]> {
      const found = place.thread
        ? await readThread(api, place, sinceMs, signal)
        : await readChat(api, place.chat, sinceMs, signal, untilMs);
      if (found.length === 0) return [];

      // A thread's first message, and a reply that was also sent to the channel, are listed twice.
      const unique = [...new Map(found.map((raw) => [raw.ts, raw])).values()];
      unique.sort((a, b) => Number(a.ts) - Number(b.ts));

      const [chat] = await Promise.all([directory.chat(place.chat), directory.self(signal)]);
      const messages = await Promise.all(unique.map((raw) => toMessage(raw, chat.info, directory)));
      return messages.filter((message) => message !== undefined).filter(({ sentAt }) => sentAt >= sinceMs);
    },
  };
}

export async function lookUp(
  api: Api,
  directory: Directory,
  place: Place,
  key: string,
  sinceMs: number,
): Promise<string | undefined> {
  const self = await directory.self();
  const messages = await list(api, place, sinceMs).catch((error) => {
    // Slack puts a reply to a deleted message in the chat itself.
    if (hasCode(error, "thread_not_found")) return list(api, { chat: place.chat }, sinceMs);
    throw error;
  });
  return messages.find((raw) => isOwn(raw, self) && keyOf(raw) === key)?.ts;
}

function keyOf({ metadata }: SlackMessage): string | undefined {
  return metadata?.event_type === KEY_EVENT_TYPE ? metadata.event_payload.key : undefined;
}

async function readChat(
  api: Api,
  chat: string,
  sinceMs: number,
  signal: AbortSignal,
  untilMs?: number,
): Promise<SlackMessage[]> {
  const messages = await list(api, { chat }, sinceMs, signal, untilMs);
  for (const parent of messages.filter((raw) => raw.reply_count)) {
    messages.push(...(await readThread(api, { chat, thread: parent.ts }, sinceMs, signal)));
  }
  return messages;
}

/** The thread may be gone, and some workspaces do not let a bot read threads at all. */
async function readThread(
  api: Api,
  place: Place,
  sinceMs: number,
  signal: AbortSignal,
): Promise<SlackMessage[]> {
  try {
    return await list(api, place, sinceMs, signal);
  } catch (error) {
    const isRefusal = error instanceof SlackFailure && error.outcome === "refused";
    if (isRefusal || hasCode(error, "not_allowed_token_type")) return [];
    throw error;
  }
}

function list(
  api: Api,
  place: Place,
  sinceMs: number,
  signal?: AbortSignal,
  untilMs?: number,
): Promise<SlackMessage[]> {
  const query = {
    channel: place.chat,
    oldest: sinceMs > 0 ? (sinceMs / 1000).toFixed(6) : undefined,
    // Both ends are inclusive, so this is the last microsecond before the bound.
    latest: untilMs === undefined ? undefined : `${((untilMs - 1) / 1000).toFixed(3)}999`,
    inclusive: true,
    include_all_metadata: true,
    limit: 200,
  };
  return api.list(
    "messages",
    slackMessage,
    ({ conversations }, cursor) =>
      place.thread
        ? conversations.replies({ ...query, cursor, ts: place.thread })
        : conversations.history({ ...query, cursor }),
    signal,
  );
}
