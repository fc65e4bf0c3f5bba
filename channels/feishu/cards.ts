import type { Button, Outgoing, Place } from "../port.ts";
import type { ButtonValue } from "./payloads.ts";
import { isPerson } from "./settings.ts";

export interface Body {
  readonly msg_type: "interactive" | "post" | "image" | "file" | "audio" | "media";
  readonly content: string;
}

/** Plain text goes as a post, in case cards are refused altogether. A post has no buttons, and previews links. */
export function bodyOf(to: Place, message: Outgoing): Body {
  const { part, plain, buttons } = message;
  if (!plain || part.hasLinks || buttons?.length)
    return { msg_type: "interactive", content: cardOf(to, message) };
  const post = { zh_cn: { content: [[{ tag: "text", text: part.plain }]] } };
  return { msg_type: "post", content: JSON.stringify(post) };
}

export function cardOf(place: Place, { part, plain, buttons = [] }: Outgoing): string {
  const words = plain
    ? { tag: "div", text: plainText(part.plain) }
    : { tag: "markdown", content: part.markup };
  const columns = buttons.map((button) => ({
    tag: "column",
    width: "auto",
    elements: [buttonOf(place, button)],
  }));
  const row = columns.length > 0 ? [{ tag: "column_set", flex_mode: "flow", columns }] : [];
  return JSON.stringify({
    schema: "2.0",
    // Only a shared card can be updated. Buttons belong to their chat, so they are not to be forwarded.
    config: { update_multi: true, enable_forward: buttons.length === 0 },
    body: { elements: [words, ...row] },
  });
}

function buttonOf({ chat, thread }: Place, { label, value }: Button): object {
  const carried: ButtonValue = { value, direct: isPerson(chat), thread };
  return { tag: "button", text: plainText(label), behaviors: [{ type: "callback", value: carried }] };
}

function plainText(content: string): object {
  return { tag: "plain_text", content };
}
