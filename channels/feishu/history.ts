import type { ChatInfo, History, Message } from "../port.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { toMessage } from "./messages.ts";
import { IN_FULL, listedChat, type RawMessage, storedMessage } from "./payloads.ts";
import { isPerson } from "./settings.ts";

export function history(api: Api, directory: Directory): History {
  return {
    omitsDirectChats: true,

    async chats(signal): Promise<ChatInfo[]> {
      const groups: ChatInfo[] = [];
      for await (const chat of api.list(listedChat, "/im/v1/chats", {
        query: { page_size: "100" },
        signal,
      })) {
        groups.push({ id: chat.chat_id, kind: "group", title: chat.name, external: chat.external });
      }
      return groups;
    },

    async read({ chat: id, thread }, sinceMs, signal, untilMs): Promise<Message[]> {
      const chatId = isPerson(id) ? directory.counterpart(id) : id;
      if (!chatId) return [];
      const found = thread
        ? await readThread(api, await directory.message(thread, { signal }), sinceMs, signal)
        : await readChat(api, chatId, sinceMs, signal, untilMs);
      // A thread is found by its id alone, and must not bring in another chat's words.
      const wanted = inOrder(found).filter((raw) => raw.chat_id === chatId && raw.create_time >= sinceMs);
      if (wanted.length === 0) return [];

      await directory.learnSelf(signal);
      const chat: ChatInfo = isPerson(id) ? { id, kind: "direct" } : await directory.group(id);
      const messages: Message[] = [];
      for (const raw of wanted) {
        signal.throwIfAborted();
        messages.push(await toMessage(raw, chat, directory));
      }
      return messages;
    },
  };
}

/** A chat's list holds only the first message of each thread. */
async function readChat(
  api: Api,
  chatId: string,
  sinceMs: number,
  signal: AbortSignal,
  untilMs?: number,
): Promise<RawMessage[]> {
  const messages = await list(api, "chat", chatId, sinceMs, signal, untilMs);
  for (const threadId of new Set(messages.flatMap((raw) => raw.thread_id ?? []))) {
    messages.push(...(await list(api, "thread", threadId, sinceMs, signal)));
  }
  return messages;
}

async function readThread(
  api: Api,
  first: RawMessage,
  sinceMs: number,
  signal: AbortSignal,
): Promise<RawMessage[]> {
  return first.thread_id
    ? [first, ...(await list(api, "thread", first.thread_id, sinceMs, signal))]
    : [first];
}

/** Reads backwards and stops in time, since a thread cannot be asked for a start. Gives the oldest first. */
async function list(
  api: Api,
  container: "chat" | "thread",
  id: string,
  sinceMs: number,
  signal: AbortSignal,
  untilMs = Infinity,
): Promise<RawMessage[]> {
  const query = {
    ...IN_FULL,
    // It counts in whole seconds, so a little too much comes.
    ...(untilMs < Infinity && { end_time: String(Math.ceil(untilMs / 1000)) }),
    container_id_type: container,
    container_id: id,
    sort_type: "ByCreateTimeDesc",
    page_size: "50",
  };
  const messages: RawMessage[] = [];
  for await (const raw of api.list(storedMessage, "/im/v1/messages", { query, signal })) {
    if (raw.create_time < sinceMs) break;
    if (raw.create_time < untilMs) messages.push(raw);
  }
  return messages.reverse();
}

/** Each message once, as it was when it arrived: one that a thread has since grown under was not in it. */
function inOrder(messages: readonly RawMessage[]): RawMessage[] {
  const roots = new Set(messages.filter((raw) => raw.thread_id).map((raw) => raw.root_id));
  return [...new Map(messages.map((raw) => [raw.message_id, raw])).values()]
    .filter((raw) => !raw.deleted && raw.msg_type !== "system")
    .map((raw) => (roots.has(raw.message_id) ? { ...raw, thread_id: undefined } : raw))
    .sort((a, b) => a.create_time - b.create_time);
}
