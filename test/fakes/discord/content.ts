import { readMarkdown } from "./markdown.ts";
import { invalidField, Violation } from "./refusal.ts";

const SUPPRESS_EMBEDS = 4;

/** The rules that the published schemas leave out. */
export function checkContent({ content = "", components = [] }, hasFiles: boolean): void {
  if (content.trim() === "" && !hasFiles) throw new Violation(400, 50006, "Cannot send an empty message");
  if ([...content].length > 2000) throw invalidField("content", "Must be 2000 or fewer in length.");
  const ids = components.flatMap((row) => row.components.map((button) => button.custom_id));
  if (components.length > 5 || new Set(ids).size < ids.length)
    throw invalidField("components", "Not allowed.");
}

/** The server looks for mentions without reading the Markdown, so neither code nor a backslash stops one. */
export function pingsIn({ content = "", allowed_mentions: allowed, message_reference: reference }): string[] {
  const kinds = { everyone: /@everyone|@here/g, users: /<@!?\d+>/g, roles: /<@&\d+>/g };
  const mentions = Object.entries(kinds).flatMap(([kind, pattern]) =>
    !allowed || allowed.parse?.includes(kind) ? (content.match(pattern) ?? []) : [],
  );
  mentions.push(
    ...(content.match(kinds.users) ?? []).filter((tag) => allowed?.users?.includes(tag.slice(2, -1))),
  );
  return reference && (!allowed || allowed.replied_user) ? [...mentions, "the author replied to"] : mentions;
}

/** Nobody knows whether the flag stops the fetch or only hides the result, so it takes the brackets as well. */
export function unfurledIn({ content = "", flags = 0 }): string[] {
  const { links, previewed } = readMarkdown(content);
  return flags & SUPPRESS_EMBEDS ? previewed : links;
}

/** Discord trims the text, and numbers the components. */
export function storedFields({ content = "", components = [], flags = 0 }) {
  let id = 0;
  const rows = components.map((row) => ({
    ...row,
    id: ++id,
    components: row.components.map((button) => ({ ...button, id: ++id })),
  }));
  return { content: content.trim(), components: rows, flags };
}

export function shownFields({ content, components }) {
  const buttons = components.flatMap((row) => row.components.map((button) => button.label));
  return { markup: content, text: readMarkdown(content).text, buttons };
}
