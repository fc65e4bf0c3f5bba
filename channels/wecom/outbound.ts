import { randomUUID } from "node:crypto";
import { ZERO_WIDTH_SPACE } from "../../formatters/addresses.ts";
import type { Delivery, Outgoing, Place } from "../port.ts";
import { closesReply, TOO_FREQUENT, toDelivery } from "./failures.ts";
import type { Bot } from "./socket.ts";

const NO_STREAM: Delivery = {
  kind: "refused",
  remedy: "WeCom changes a message only while it is an open stream under a recent message.",
};

interface Stream {
  readonly id: string;
  readonly content: string;
  readonly finish: boolean;
}

/** A reply is a stream, which is finished at once unless it is a draft. Where that is refused, it goes by itself. */
export async function send(bot: Bot, to: Place, message: Outgoing): Promise<Delivery> {
  const requestId = message.replyTo && bot.requestIds.get(message.replyTo);
  const stream = streamOf(randomUUID(), message);
  let delivery = await write(bot, requestId, stream);
  if (delivery.kind === "refused" && !message.draft) {
    const body = { msgtype: "markdown", markdown: { content: stream.content } };
    delivery = await push(bot, to, body, !message.plain);
  }
  if (delivery.kind === "sent" && !message.draft) await pushButtons(bot, to, message);
  return delivery;
}

export async function edit(bot: Bot, place: Place, id: string, message: Outgoing): Promise<Delivery> {
  const delivery = await write(bot, bot.openStreams.get(id), streamOf(id, message));
  if (delivery.kind === "sent" && !message.draft) await pushButtons(bot, place, message);
  return delivery;
}

/** A bot can take nothing back, but it can finish an open stream with nothing to see. */
export function remove(bot: Bot, id: string): Promise<Delivery> {
  return write(bot, bot.openStreams.get(id), { id, content: ZERO_WIDTH_SPACE, finish: true });
}

function streamOf(id: string, { part, plain, draft }: Outgoing): Stream {
  return { id, content: plain ? part.plain : part.markup, finish: !draft };
}

async function write(bot: Bot, requestId: string | undefined, stream: Stream): Promise<Delivery> {
  if (!requestId) return NO_STREAM;
  const answer = await bot.request("aibot_respond_msg", { msgtype: "stream", stream }, requestId);

  if (answer.kind === "ok") {
    if (stream.finish) bot.openStreams.delete(stream.id);
    else bot.openStreams.set(stream.id, requestId);
    return { kind: "sent", id: stream.id };
  }
  if (closesReply(answer)) {
    bot.openStreams.delete(stream.id);
    return { kind: "refused", remedy: answer.reason };
  }
  if (answer.kind === "late") retire(bot, requestId);
  return toDelivery(answer);
}

/** Answers carry only the request id, so one that comes late would pass for the answer to the next frame. */
function retire(bot: Bot, requestId: string): void {
  for (const cache of [bot.requestIds, bot.openStreams])
    for (const [key, id] of [...cache]) if (id === requestId) cache.delete(key);
}

const CHAT_TYPES = { direct: 1, group: 2 };
const MAX_BUTTONS = 6;
const MAX_TITLE_LENGTH = 26;

const NOBODY_WROTE =
  "WeCom lets a bot write to a chat only after someone has written to the bot there, or mentioned it in the group.";

/** Sends a message that replies to nothing. WeCom gives it no id, so it gets one that names nothing. */
export async function push(bot: Bot, { chat }: Place, body: object, styled = false): Promise<Delivery> {
  const chatType = bot.isGroup(chat) ? CHAT_TYPES.group : CHAT_TYPES.direct;
  const answer = await bot.request("aibot_send_msg", { chatid: chat, chat_type: chatType, ...body });
  if (answer.kind === "ok") return { kind: "sent", id: randomUUID() };

  const isUnopened = answer.kind === "answered" && answer.code === TOO_FREQUENT && !bot.hasHeardFrom(chat);
  return isUnopened ? { kind: "held", reason: NOBODY_WROTE } : toDelivery(answer, styled);
}

/**
 * A card cuts long text short, so the buttons follow their message on a card that repeats its first line.
 * Best effort: the message has arrived, and it says what to type instead.
 */
async function pushButtons(bot: Bot, to: Place, { part, buttons }: Outgoing): Promise<void> {
  if (!buttons?.length) return;
  await push(bot, to, {
    msgtype: "template_card",
    template_card: {
      card_type: "button_interaction",
      task_id: randomUUID(),
      main_title: { title: titleOf(part.plain) },
      button_list: buttons.slice(0, MAX_BUTTONS).map(({ label, value }) => ({ text: label, key: value })),
    },
  });
}

/** A title is not Markdown, so the escapes are undone. */
function titleOf(plain: string): string {
  const [line = ""] = plain.trim().split("\n", 1);
  const characters = [...line.replace(/\\(.)/g, "$1")];
  if (characters.length <= MAX_TITLE_LENGTH) return characters.join("");
  return `${characters.slice(0, MAX_TITLE_LENGTH - 1).join("")}…`;
}
