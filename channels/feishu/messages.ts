import type { Attachment, ChatInfo, Message, Sender } from "../port.ts";
import { asQuoted } from "../shared/voice.ts";
import { contentOf } from "./content.ts";
import type { Directory } from "./directory.ts";
import type { Mention, RawMessage } from "./payloads.ts";

const MENTION_KEY = /@_(?:user_\d+|all)/g;

interface Quoted {
  readonly quote: Message["quote"];
  readonly isOwn?: boolean;
  readonly attachments?: readonly Attachment[];
}

/** `chat` may still be on its way, so that all the lookups run side by side. Never rejects. */
export async function toMessage(
  raw: RawMessage,
  chat: ChatInfo | Promise<ChatInfo>,
  directory: Directory,
): Promise<Message> {
  // A thread goes by the message that it hangs under, since only that can be replied to.
  const thread = raw.thread_id ? raw.root_id : undefined;
  // Every message in a thread has that one as its parent, without quoting it.
  const quotedId = raw.parent_id === thread ? undefined : raw.parent_id;
  const [sender, quoted] = await Promise.all([
    directory.sender(raw),
    quotedId ? fetchQuoted(quotedId, directory) : undefined,
  ]);

  const { text, attachments } = contentOf(raw);
  const ownKeys = raw.mentions.filter(({ id }) => directory.isSelf(id)).map(({ key }) => key);
  const [opening = ""] = text.trimStart().match(/^@_user_\d+/) ?? [];
  const words = ownKeys.includes(opening) ? text.replace(opening, "") : text;
  const mentions = (words.match(MENTION_KEY) ?? []).flatMap((key): Sender[] => {
    const { id, name = "" } = raw.mentions.find((mention) => mention.key === key) ?? {};
    return id && name && !ownKeys.includes(key) ? [{ id, name, kind: "person" }] : [];
  });
  return {
    kind: "message",
    id: raw.message_id,
    chat: await chat,
    thread,
    sender,
    sentAt: raw.create_time,
    text: withNames(words, raw.mentions),
    addressed: ownKeys.length > 0 || quoted?.isOwn === true,
    mentions: mentions.length > 0 ? mentions : undefined,
    // A file cannot mention anyone, so in a group the way to ask about one is to reply to it.
    attachments: [...attachments, ...asQuoted(quoted?.attachments)],
    quote: quoted?.quote,
  };
}

async function fetchQuoted(id: string, directory: Directory): Promise<Quoted> {
  const raw = await directory.peek(id);
  if (!raw || raw.deleted) return { quote: { id } };

  const { text, attachments } = contentOf(raw);
  const words = withNames(text, raw.mentions) || attachments.map(({ name }) => `[${name}]`).join(" ");
  const author = raw.sender.sender_name ?? directory.person(raw.sender.id).name;
  return { quote: { id, author, text: words }, isOwn: directory.isSelf(raw.sender.id), attachments };
}

function withNames(text: string, mentions: readonly Mention[]): string {
  const named = text.replace(MENTION_KEY, (key) => {
    if (key === "@_all") return "@all";
    const name = mentions.find((mention) => mention.key === key)?.name;
    return name ? `@${name}` : key;
  });
  return named.trim();
}
