import { setTimeout as sleep } from "node:timers/promises";
import { type Attachment, ChannelError, type Inbox, type Message } from "../port.ts";
import { mediaTypeOf } from "../shared/media-types.ts";
import { asQuoted } from "../shared/voice.ts";
import type { Client, Session } from "./client.ts";
import { type Source, toRef } from "./download.ts";
import { unreadable } from "./failures.ts";
import { identityOf, tryGreeting } from "./identity.ts";
import {
  FROM_BOT,
  ITEM,
  messageSchema,
  type Poll,
  pollSchema,
  type RawContent,
  type RawMedia,
  type RawQuote,
} from "./updates.ts";

/** How long WeChat holds a poll that has nothing to deliver, unless it announces more. */
const USUAL_HOLD_MS = 35_000;
const MAX_HOLD_MS = 120_000;
/** A poll that is this overdue is the only sign of a half-open connection. */
const GRACE_MS = 15_000;
const AT_ONCE_MS = 1000;

export async function listen(
  client: Client,
  session: Session,
  inbox: Inbox,
  signal: AbortSignal,
): Promise<void> {
  try {
    await receive(client, session, inbox, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

async function receive(client: Client, session: Session, inbox: Inbox, signal: AbortSignal): Promise<void> {
  const isGreeted = await tryGreeting(client, signal);
  let answer: Poll = isGreeted ? {} : await poll(client, session.cursor, undefined, signal);
  inbox.connected(identityOf(client.token));

  while (!signal.aborted) {
    await commit(answer, client.token, session, inbox);
    answer = await poll(client, session.cursor, answer.longpolling_timeout_ms, signal);
  }
}

/** A reply can start as soon as its message is accepted, so the context comes first. The cursor acknowledges. */
async function commit(answer: Poll, token: string, session: Session, inbox: Inbox): Promise<void> {
  const heard = (answer.msgs ?? []).flatMap((raw) => translate(raw, token) ?? []);
  for (const { message, contextToken } of heard) {
    if (contextToken) await session.keepContext(message.sender.id, contextToken, message.sentAt);
  }
  if (heard.length > 0) await inbox.accept(heard.map(({ message }) => message));
  if (answer.get_updates_buf) await session.moveCursor(answer.get_updates_buf);
}

async function poll(
  client: Client,
  cursor: string,
  holdMs: number | undefined,
  signal: AbortSignal,
): Promise<Poll> {
  const startedAt = performance.now();
  const timeoutMs = Math.min(Math.max(holdMs ?? 0, USUAL_HOLD_MS), MAX_HOLD_MS) + GRACE_MS;
  const raw = await client.call("getupdates", { get_updates_buf: cursor }, { signal, timeoutMs });
  const answer = pollSchema.safeParse(raw).data;
  if (!answer) throw unreadable();

  const isIdle = (answer.get_updates_buf ?? cursor) === cursor && performance.now() - startedAt < AT_ONCE_MS;
  if (!isIdle) return answer;

  // A session can lapse without an error code.
  if (!answer.msgs && !answer.get_updates_buf) {
    throw new ChannelError(
      "WeChat answers polls with nothing. If this lasts, run `foyer setup --scan wechat`.",
    );
  }
  // The same cursor would get the same answer, so asking again at once would spin.
  await sleep(AT_ONCE_MS, undefined, { signal });
  return answer;
}

interface ReceivedMessage {
  readonly message: Message;
  readonly contextToken: string | undefined;
}

/** Never throws. Gives nothing for the bot's own messages, a group's, and one that has no sender or no id. */
function translate(raw: unknown, token: string): ReceivedMessage | undefined {
  const update = messageSchema.safeParse(raw).data;
  const id = update?.message_id ?? update?.seq;
  if (!update || !id || update.message_type === FROM_BOT || update.group_id) return undefined;

  const { from_user_id: userId, item_list: items = [] } = update;
  const contents = items.map((item) => contentOf(item) ?? { text: UNREADABLE });
  const text = contents.flatMap((content) => content.text ?? []).join("\n");
  const quote = items.find((item) => item?.ref_msg)?.ref_msg;
  const quoted = contentOf(quote?.message_item);
  const attachments = [...attachmentsIn(contents, token), ...asQuoted(attachmentsIn([quoted], token))];

  const message: Message = {
    kind: "message",
    id,
    chat: { id: userId, kind: "direct" },
    // WeChat tells a bot nobody's name.
    sender: { id: userId, name: userId.replace(/@.*/, ""), kind: "person" },
    sentAt: update.create_time_ms ?? Date.now(),
    text: text || (attachments.length > 0 ? "" : UNREADABLE),
    addressed: false,
    attachments,
    quote: quote && quoteOf(quote, quoted),
  };
  return { message, contextToken: update.context_token };
}

function attachmentsIn(contents: readonly (Content | undefined)[], token: string): Attachment[] {
  return contents
    .flatMap((content) => content?.file ?? [])
    .map(({ source, ...description }) => ({ ...description, ref: toRef(source, token) }));
}

/** Older apps send what was quoted, newer ones only its id. The title is a summary. */
function quoteOf(quote: RawQuote, quoted: Content | undefined): Message["quote"] {
  if (quoted?.text) return { text: quoted.text };
  if (quoted?.file) return { text: `[${quoted.file.name}]` };
  const id = quote.svr_id ?? quote.message_item?.msg_id;
  if (id) return { id };
  return quote.title ? { text: quote.title } : undefined;
}

const UNREADABLE = "[content that cannot be read]";

const HEX_KEY = /^[\da-f]{32}$/i;

type Description = Omit<Attachment, "ref">;

interface Content {
  readonly text?: string;
  readonly file?: Description & { readonly source: Source };
}

/** Nothing for an item of an unknown type. */
function contentOf(item: RawContent | undefined): Content | undefined {
  switch (item?.type) {
    case ITEM.text:
      return item.text_item && { text: item.text_item.text };
    case ITEM.image:
      return image(item.image_item);
    case ITEM.voice:
      return voice(item.voice_item);
    case ITEM.file:
      return document(item.file_item);
    case ITEM.video:
      return encrypted(item.video_item?.media, {
        name: "video.mp4",
        mediaType: "video/mp4",
        bytes: item.video_item?.video_size,
      });
    default:
      return undefined;
  }
}

function image(item: RawContent["image_item"]): Content {
  const key = item?.aeskey && HEX_KEY.test(item.aeskey) ? item.aeskey : keyOf(item?.media);
  const isKeyBroken = !key && (item?.aeskey ?? item?.media?.aes_key) !== undefined;
  return fileAt(isKeyBroken ? undefined : item?.media, key, { name: "photo.jpg", mediaType: "image/jpeg" });
}

function voice(item: RawContent["voice_item"]): Content {
  if (item?.text) return { text: `[voice message] ${item.text}` };
  const recording = encrypted(item?.media, { name: "voice.silk", mediaType: "audio/silk", voice: {} });
  return recording.file ? recording : { text: "[voice message without a transcript]" };
}

function document(item: RawContent["file_item"]): Content {
  const name = item?.file_name ?? "file";
  return encrypted(item?.media, { name, mediaType: mediaTypeOf(name), bytes: item?.len });
}

function encrypted(media: RawMedia, description: Description): Content {
  const key = keyOf(media);
  return fileAt(key ? media : undefined, key, description);
}

function fileAt(media: RawMedia, key: string | undefined, description: Description): Content {
  const source = { url: media?.full_url, param: media?.encrypt_query_param, key };
  if (!source.url && !source.param) return { text: `[${description.name}, which cannot be fetched]` };
  return { file: { ...description, source } };
}

/** `aes_key` is base64 of the key's 16 bytes, or of their 32 hex digits. */
function keyOf(media: RawMedia): string | undefined {
  const decoded = Buffer.from(media?.aes_key ?? "", "base64");
  const hex = decoded.toString(decoded.length === 16 ? "hex" : "latin1");
  return HEX_KEY.test(hex) ? hex : undefined;
}
