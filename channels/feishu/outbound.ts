import { z } from "zod";
import type { Button, Delivery, Edits, Outgoing, Place } from "../port.ts";
import type { Missing } from "../shared/missing.ts";
import { type Api, messagePath } from "./api.ts";
import { RECALL_SCOPE } from "./app.ts";
import { ADD_SCOPE, hasCode, MESSAGE_GONE, NO_SCOPE, NO_THREAD, undelivered } from "./failures.ts";
import type { ButtonValue } from "./payloads.ts";
import { isPerson } from "./settings.ts";

export type Ability = "streams" | "recall";

/** The id of the element that holds a card's Markdown. */
export const TEXT_ELEMENT = "answer";
const NO_RECALL = `Status messages and previews stay in their chats. The app lacks the scope ${RECALL_SCOPE}. ${ADD_SCOPE}`;

const sentAnswer = z.object({ message_id: z.string().min(1) });

export async function send(api: Api, to: Place, message: Outgoing): Promise<Delivery> {
  try {
    return { kind: "sent", id: await post(api, to, bodyOf(to, message), message.key, message.replyTo) };
  } catch (error) {
    return undelivered(error, !message.plain);
  }
}

/** Feishu posts once for each `uuid` within an hour. What cannot be a reply goes into the chat itself. */
export async function post(api: Api, to: Place, body: Body, uuid: string, replyTo?: string): Promise<string> {
  // In a direct chat, quoting each question would be noise.
  const parent = to.thread ?? (isPerson(to.chat) ? undefined : replyTo);
  if (parent) {
    try {
      const reply = { ...body, uuid, reply_in_thread: to.thread !== undefined };
      return (await api.call(sentAnswer, `${messagePath(parent)}/reply`, { body: reply })).message_id;
    } catch (error) {
      if (!hasCode(error, [...MESSAGE_GONE, ...NO_THREAD])) throw error;
    }
  }
  const query = { receive_id_type: isPerson(to.chat) ? "open_id" : "chat_id" };
  const sent = await api.call(sentAnswer, "/im/v1/messages", {
    query,
    body: { ...body, uuid, receive_id: to.chat },
  });
  return sent.message_id;
}

/** Replaces the whole card. Unlike Feishu's streaming mode, that keeps no state and does not end after ten minutes. */
export function edits(api: Api, missing: Missing<Ability>): Edits {
  return {
    gapMs: { direct: 2000, group: 3000 },
    metered: true,

    async apply(place, id, message): Promise<Delivery> {
      try {
        await api.command(messagePath(id), { method: "PATCH", body: { content: cardOf(place, message) } });
        return { kind: "sent", id };
      } catch (error) {
        return undelivered(error, !message.plain);
      }
    },

    async remove(_place, id): Promise<Delivery> {
      try {
        await api.command(messagePath(id), { method: "DELETE" });
        missing.delete("recall");
      } catch (error) {
        if (hasCode(error, NO_SCOPE)) missing.add("recall", NO_RECALL);
        if (!hasCode(error, MESSAGE_GONE)) return undelivered(error);
      }
      return { kind: "sent", id };
    },
  };
}

export interface Body {
  readonly msg_type: "interactive" | "post" | "image" | "file" | "audio" | "media";
  readonly content: string;
}

/** Plain text goes as a post, in case cards are refused altogether. A post has no buttons, and previews links. */
function bodyOf(to: Place, message: Outgoing): Body {
  const { part, plain, buttons } = message;
  if (!plain || part.hasLinks || buttons?.length)
    return { msg_type: "interactive", content: cardOf(to, message) };
  const post = { zh_cn: { content: [[{ tag: "text", text: part.plain }]] } };
  return { msg_type: "post", content: JSON.stringify(post) };
}

/** `config` adds to the card's settings. */
export function cardOf(place: Place, { part, plain, buttons = [] }: Outgoing, config: object = {}): string {
  const words = plain
    ? { tag: "div", text: plainText(part.plain) }
    : { tag: "markdown", element_id: TEXT_ELEMENT, content: part.markup };
  const columns = buttons.map((button) => ({
    tag: "column",
    width: "auto",
    elements: [buttonOf(place, button)],
  }));
  const row = columns.length > 0 ? [{ tag: "column_set", flex_mode: "flow", columns }] : [];
  return JSON.stringify({
    schema: "2.0",
    // Only a shared card can be updated. Buttons belong to their chat, so they are not to be forwarded.
    config: { update_multi: true, enable_forward: buttons.length === 0, ...config },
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
