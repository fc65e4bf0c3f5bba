import { randomUUID } from "node:crypto";
import { ZERO_WIDTH_SPACE } from "../../formatters/addresses.ts";
import type { Delivery, Outgoing, Place } from "../port.ts";
import type { Bot } from "./bot.ts";
import { closesReply, toDelivery } from "./failures.ts";
import { push, pushButtons } from "./push.ts";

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
  bot.requestIds.deleteValue(requestId);
  bot.openStreams.deleteValue(requestId);
}
