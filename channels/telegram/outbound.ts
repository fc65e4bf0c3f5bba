import type { InlineKeyboardMarkup, LinkPreviewOptions } from "grammy/types";
import type { Button, Delivery, Outgoing, Place } from "../port.ts";
import type { Client } from "./client.ts";
import { describe, type Failure, toDelivery } from "./failures.ts";

const BUTTONS_PER_ROW = 3;

interface Content {
  text: string;
  parse_mode: "HTML" | undefined;
  link_preview_options: LinkPreviewOptions;
  reply_markup: InlineKeyboardMarkup | undefined;
}

export async function send(client: Client, to: Place, message: Outgoing): Promise<Delivery> {
  // Only groups have negative ids. In a direct chat, quoting each question would be noise.
  const replyTo = to.chat.startsWith("-") ? message.replyTo : undefined;
  try {
    const sent = await client.api.raw.sendMessage({
      ...destination(to),
      ...content(message),
      reply_parameters: replyTo
        ? { message_id: Number(replyTo), allow_sending_without_reply: true }
        : undefined,
    });
    return { kind: "sent", id: String(sent.message_id) };
  } catch (error) {
    return toDelivery(client.explain(error), !message.plain);
  }
}

export async function edit(client: Client, place: Place, id: string, message: Outgoing): Promise<Delivery> {
  try {
    await client.api.raw.editMessageText({
      chat_id: place.chat,
      message_id: Number(id),
      ...content(message),
    });
    return { kind: "sent", id };
  } catch (error) {
    const failure = client.explain(error);
    if (failure.reason.includes("message is not modified")) return { kind: "sent", id };
    return failedChange(failure, !message.plain);
  }
}

export async function remove(client: Client, place: Place, id: string): Promise<Delivery> {
  try {
    await client.api.deleteMessage(place.chat, Number(id));
    return { kind: "sent", id };
  } catch (error) {
    const failure = client.explain(error);
    if (failure.reason.includes("message to delete not found")) return { kind: "sent", id };
    return failedChange(failure, false);
  }
}

export async function showTyping(client: Client, place: Place): Promise<void> {
  await client.api.raw.sendChatAction({ ...destination(place), action: "typing" }).catch(() => {});
}

export function destination({ chat, thread }: Place): { chat_id: string; message_thread_id?: number } {
  return { chat_id: chat, message_thread_id: thread ? Number(thread) : undefined };
}

/** A change cannot follow its chat to a supergroup, where the same id names another message. */
function failedChange(failure: Failure, styled: boolean): Delivery {
  const moved = failure.kind === "answered" && failure.movedTo !== undefined;
  return moved ? { kind: "refused", remedy: describe(failure) } : toDelivery(failure, styled);
}

function content({ part, plain, buttons }: Outgoing): Content {
  return {
    text: plain ? part.plain : part.markup,
    parse_mode: plain ? undefined : "HTML",
    // To make a link preview, Telegram would fetch the address, with any data that a prompt injection put into it.
    link_preview_options: { is_disabled: true },
    reply_markup: buttons?.length ? keyboard(buttons) : undefined,
  };
}

function keyboard(buttons: readonly Button[]): InlineKeyboardMarkup {
  const keys = buttons.map(({ label, value }) => ({ text: label, callback_data: value }));
  const rows = [];
  while (keys.length > 0) rows.push(keys.splice(0, BUTTONS_PER_ROW));
  return { inline_keyboard: rows };
}
