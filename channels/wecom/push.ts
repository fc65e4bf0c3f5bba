import { randomUUID } from "node:crypto";
import type { Delivery, Outgoing, Place } from "../port.ts";
import type { Bot } from "./bot.ts";
import { TOO_FREQUENT, toDelivery } from "./failures.ts";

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
export async function pushButtons(bot: Bot, to: Place, { part, buttons }: Outgoing): Promise<void> {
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
