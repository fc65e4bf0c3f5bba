import type { RawComponent, RawContent, RawRole, RawUser } from "./payloads.ts";

/** Code and escaped symbols come first, since Discord shows a tag inside them as it was typed. */
const TAG = /```[\s\S]*?```|`[^`]+`|\\[^\w\s]|<(@[!&]?|#|a?:\w+:|t:|\/[^:<>]+:)(\d{1,20})(?::\w)?>/g;
const ESCAPE = /(```[\s\S]*?```|`[^`]+`)|\\([^\sa-z\d])/gi;

/** What the ids in a text stand for. */
export interface Names {
  readonly roles: readonly RawRole[];
  channel(id: string): string | undefined;
}

export function nameOf(user: RawUser): string {
  return user.global_name || user.username;
}

/** Everything in a message that is not a file. Markdown stays as it was typed. */
export function wordsOf(raw: RawContent, names: Names): string {
  const { content, embeds, components, sticker_items: stickers, poll } = raw;
  // Alerts keep their substance in embeds and components. The other embeds are link previews.
  const cards = embeds
    .filter(({ type = "rich" }) => type === "rich")
    .flatMap(({ title, description, fields }) => [
      title,
      description,
      ...fields.map(({ name, value }) => `${name}: ${value}`),
    ]);
  const answers = poll?.answers.map((answer) => answer.poll_media.text).join(" / ");
  return [
    content,
    ...cards,
    ...components.flatMap(textsIn),
    ...stickers.map(({ name }) => `[sticker: ${name}]`),
    poll && `[poll: ${poll.question.text} ${answers}]`,
  ]
    .filter(Boolean)
    .join("\n")
    .replace(TAG, (tag, kind?: string, id = "") => (kind && readTag(kind, id, raw, names)) ?? tag);
}

/** Takes off the backslashes that Foyer's own formatter has put in. */
export function unescaped(text: string): string {
  return text.replace(ESCAPE, "$1$2");
}

function textsIn({ content, components }: RawComponent): (string | undefined)[] {
  return [content, ...components.flatMap(textsIn)];
}

function readTag(kind: string, id: string, { mentions }: RawContent, names: Names): string | undefined {
  if (kind === "#") return `#${names.channel(id) ?? id}`;
  if (kind === "@&") return `@${names.roles.find((role) => role.id === id)?.name ?? id}`;
  if (kind === "t:") return new Date(Number(id) * 1000).toJSON() ?? undefined;
  if (kind.startsWith("/")) return kind.slice(0, -1);
  if (kind.endsWith(":")) return kind.replace(/^a/, "");
  const user = mentions.find((each) => each.id === id);
  return `@${user ? nameOf(user) : id}`;
}
