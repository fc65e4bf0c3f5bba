import type { Attachment, ChatInfo, Message, Sender } from "../port.ts";
import type { Directory } from "./directory.ts";
import type { Self } from "./identity.ts";
import { readable } from "./markup.ts";
import type { Block, SlackAttachment, SlackFile, SlackMessage } from "./payloads.ts";

/** The other subtypes are edits, deletions and Slack's own notices. */
const SPOKEN_SUBTYPES = new Set([undefined, "bot_message", "file_share", "me_message", "thread_broadcast"]);

/** One translation for `message`, `app_mention` and history, so that the copies of a message agree. */
export async function toMessage(
  raw: SlackMessage,
  chat: ChatInfo | Promise<ChatInfo>,
  directory: Directory,
): Promise<Message | undefined> {
  const authorId = raw.user ?? raw.bot_id;
  if (!authorId || !SPOKEN_SUBTYPES.has(raw.subtype)) return undefined;

  const self = await directory.self();
  const mention = `<@${self.user_id}(\\|[^<>]*)?>`;
  const markup = raw.bot_id ? botMarkup(raw) : (raw.text ?? "");
  const shared = raw.attachments.filter((each) => each.is_share || each.is_msg_unfurl);
  const rawFiles = [raw, ...shared].flatMap((each) => each.files);

  const [sender, text, quote, files] = await Promise.all([
    authorOf(raw, authorId, self, directory),
    readable(markup.replace(new RegExp(`^\\s*${mention}[:,]?\\s*`), ""), directory),
    quoteOf(shared, directory),
    Promise.all(rawFiles.map((file) => directory.file(file))),
  ]);
  const unreadable = files
    .filter((file) => !addressOf(file))
    .map((file) => `[a file that cannot be opened: ${nameOf(file)}]`);

  return {
    kind: "message",
    id: raw.ts,
    chat: await chat,
    thread: threadOf(raw),
    sender,
    sentAt: Math.floor(Math.round(Number(raw.ts) * 1e6) / 1000),
    text: lines([text, ...unreadable]),
    // A reply under the bot's post does not count: people discuss a digest there among themselves.
    addressed: new RegExp(mention).test(markup),
    attachments: files.flatMap(attachmentOf),
    quote,
  };
}

/** A message that has replies names itself as its thread. */
export function threadOf({ ts, thread_ts }: SlackMessage): string | undefined {
  return thread_ts === ts ? undefined : thread_ts;
}

export function isOwn(raw: SlackMessage, self: Self): boolean {
  return raw.user === self.user_id || (raw.bot_id !== undefined && raw.bot_id === self.bot_id);
}

async function authorOf(raw: SlackMessage, id: string, self: Self, directory: Directory): Promise<Sender> {
  if (isOwn(raw, self)) return { id: self.user_id, name: self.user, kind: "self" };
  if (!raw.bot_id) return directory.sender(id);
  return { id, name: raw.username ?? raw.bot_profile?.name ?? id, kind: "bot" };
}

async function quoteOf(shared: SlackAttachment[], directory: Directory): Promise<Message["quote"]> {
  const [first, ...others] = shared;
  if (!first) return undefined;
  if (others.length === 0) {
    return { author: first.author_name, text: await readable(attachmentMarkup(first), directory) };
  }
  const signed = shared.map((each) => `${each.author_name ?? "someone"}: ${attachmentMarkup(each)}`);
  return { text: await readable(lines(signed), directory) };
}

/** Alerts keep their substance in blocks and attachments. Those with `from_url` are link previews. */
function botMarkup({ text, blocks, attachments }: SlackMessage): string {
  const own = attachments.filter((each) => !each.from_url && !each.is_share && !each.is_msg_unfurl);
  return lines([blocksMarkup(blocks) || text, ...own.map(attachmentMarkup)]);
}

function attachmentMarkup({ pretext, title, text, fields, blocks, fallback }: SlackAttachment): string {
  const table = fields.map((field) => [field.title, field.value].filter(Boolean).join(": "));
  return lines([pretext, title, text, ...table, blocksMarkup(blocks)]) || (fallback ?? "");
}

function blocksMarkup(blocks: Block[]): string {
  // Rich text is not read here: Slack repeats it in the message's `text`.
  if (blocks.some((block) => block.type === "rich_text")) return "";
  return lines(
    blocks.flatMap(({ text, fields, elements }) => [
      text,
      ...[...fields, ...elements].map((each) => each.text),
    ]),
  );
}

function attachmentOf(file: SlackFile): Attachment[] {
  const ref = addressOf(file);
  if (!ref) return [];
  const stated = file.mimetype || "application/octet-stream";
  // Voice clips are sometimes labelled as video.
  const mediaType = file.subtype === "slack_audio" ? stated.replace("video/", "audio/") : stated;
  return [{ ref, name: nameOf(file), mediaType, bytes: file.size }];
}

/** A file that lives with another service, or that was deleted, has no address at Slack. */
function addressOf(file: SlackFile): string | undefined {
  return file.is_external ? undefined : (file.url_private_download ?? file.url_private);
}

function nameOf(file: SlackFile): string {
  return file.name || file.title || file.id;
}

function lines(pieces: (string | undefined)[]): string {
  return pieces.filter(Boolean).join("\n");
}
