import { z } from "zod";
import type { Attachment } from "../port.ts";
import { attachment } from "./attachments.ts";

const MAX_CARD_DEPTH = 20;
const WORD_FIELDS = new Set(["title", "content", "text"]);
/** The parts of a card that nobody sees. */
const HIDDEN_FIELDS = new Set(["config", "behaviors", "value", "confirm"]);

const word = z.string().catch("");
const nodeSchema = z.object({
  tag: word,
  text: word,
  href: word,
  language: word,
  user_id: word,
  user_name: word,
  emoji_type: word,
  image_key: word,
  file_key: word,
});
const postSchema = z.object({ title: word, content: z.array(z.array(nodeSchema)) });
/** A post can come wrapped in the name of its language. */
const inAnyLanguage = z.union([
  postSchema,
  z.record(z.string(), postSchema).transform((versions) => Object.values(versions)[0]),
]);

type PostNode = z.infer<typeof nodeSchema>;

export function readPost(
  messageId: string,
  body: unknown,
): { text: string; attachments: Attachment[] } | undefined {
  const post = inAnyLanguage.safeParse(body).data;
  if (!post) return undefined;
  const lines = post.content.map((nodes) => nodes.map(textOf).join(""));
  return {
    text: (post.title ? [post.title, ...lines] : lines).join("\n"),
    attachments: post.content.flat().flatMap((node) => attachmentOf(messageId, node) ?? []),
  };
}

function textOf({ tag, text, href, language, user_id, user_name, emoji_type }: PostNode): string {
  switch (tag) {
    case "a":
      return !text || text === href ? href : `${text} (${href})`;
    case "at":
      return user_id.startsWith("@_") ? user_id : `@${user_name || user_id}`;
    case "code_block":
      return `\`\`\`${language.toLowerCase()}\n${text.trimEnd()}\n\`\`\``;
    case "emotion":
      return `[${emoji_type}]`;
    case "hr":
      return "---";
    case "text":
    case "img":
    case "media":
      return text;
    default:
      return text || `[${tag}]`;
  }
}

function attachmentOf(messageId: string, { tag, image_key, file_key }: PostNode): Attachment | undefined {
  if (tag === "img") return attachment(messageId, "image", image_key, "image");
  return tag === "media" ? attachment(messageId, "file", file_key, "video.mp4") : undefined;
}

/** The words of a card of any layout, from top to bottom. */
export function cardText(card: unknown): string {
  return wordsIn(card, 0)
    .join("\n")
    .replace(/&#(\d{1,4});|&nbsp;/g, (_, code?: string) => (code ? String.fromCharCode(Number(code)) : " "));
}

function wordsIn(node: unknown, depth: number): string[] {
  if (typeof node !== "object" || node === null || depth > MAX_CARD_DEPTH) return [];
  return Object.entries(node).flatMap(([field, value]: [string, unknown]) => {
    if (typeof value === "string") return WORD_FIELDS.has(field) && value ? [value] : [];
    return HIDDEN_FIELDS.has(field) ? [] : wordsIn(value, depth + 1);
  });
}
