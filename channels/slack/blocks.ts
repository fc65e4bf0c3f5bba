import type { Block, SlackAttachment, SlackMessage } from "./payloads.ts";

/** The blocks whose words are read, or which hold none. */
const KNOWN_BLOCKS = new Set(["actions", "context", "divider", "header", "markdown", "rich_text", "section"]);

/** Alerts keep their substance in blocks and attachments. */
export function botMarkup(raw: SlackMessage): string {
  return lines([blocksMarkup(raw.blocks) || raw.text, ...ownAttachments(raw).map(attachmentMarkup)]);
}

export function attachmentMarkup({
  pretext,
  title,
  text,
  fields,
  blocks,
  fallback,
}: SlackAttachment): string {
  const table = fields.map((field) => [field.title, field.value].filter(Boolean).join(": "));
  return lines([pretext, title, text, ...table, blocksMarkup(blocks)]) || (fallback ?? "");
}

/** Names what a message shows besides words and files, such as a pasted table. */
export function unreadableBlocks(raw: SlackMessage): string[] {
  const types = [raw, ...ownAttachments(raw)].flatMap(({ blocks }) => blocks.map(({ type }) => type));
  return [...new Set(types)]
    .filter((type) => !KNOWN_BLOCKS.has(type))
    .map((type) => `[unreadable content: ${type}]`);
}

export function isShared(attachment: SlackAttachment): boolean {
  return Boolean(attachment.is_share || attachment.is_msg_unfurl);
}

export function lines(pieces: (string | undefined)[]): string {
  return pieces.filter(Boolean).join("\n");
}

/** The others are link previews and other people's messages. */
function ownAttachments({ attachments }: SlackMessage): SlackAttachment[] {
  return attachments.filter((each) => !each.from_url && !each.is_app_unfurl && !isShared(each));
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
