import { z } from "zod";
import type { Delivery, Outgoing, Place, Typing } from "../port.ts";
import type { Client, Session } from "./client.ts";
import { toFailure } from "./failures.ts";
import { tokenWorks, tryGreeting } from "./identity.ts";
import { FINISHED, FROM_BOT, ITEM, someId, someText } from "./updates.ts";

export const NOT_WRITTEN: Delivery = {
  kind: "held",
  reason: "On WeChat a person has to write to the bot first.",
};

const receiptSchema = z.object({ message_id: someId });

export async function sendText(
  client: Client,
  session: Session,
  to: Place,
  message: Outgoing,
): Promise<Delivery> {
  const { key, part, plain } = message;
  const text = plain ? part.plain : part.markup;
  const delivery = await sendItem(client, session, to, key, { type: ITEM.text, text_item: { text } });
  // WeChat's codes do not say what it disliked, so the plain form is worth a try.
  return delivery.kind === "refused" && text !== part.plain ? { ...delivery, markup: true } : delivery;
}

export async function sendItem(
  client: Client,
  session: Session,
  to: Place,
  key: string,
  item: object,
): Promise<Delivery> {
  const contextToken = session.contextOf(to.chat);
  if (!contextToken) return NOT_WRITTEN;
  try {
    // Each unconfirmed send counts against the send window, so an outage could use it up.
    if (client.isCutOff) await tryGreeting(client);
  } catch (error) {
    return toFailure(error, client.token).beforeSending;
  }

  const msg = {
    from_user_id: "",
    to_user_id: to.chat,
    client_id: key,
    message_type: FROM_BOT,
    message_state: FINISHED,
    context_token: contextToken,
    item_list: [item],
  };
  try {
    const receipt = receiptSchema.parse(await client.call("sendmessage", { msg }));
    return { kind: "sent", id: receipt.message_id ?? key };
  } catch (error) {
    const failure = toFailure(error, client.token);
    // A stale context token can get the same code as a stale bot token, and needs no new scan.
    if (failure.kind === "expired" && (await tokenWorks(client))) {
      return { kind: "held", reason: "The person's last message is too old for WeChat to take an answer." };
    }
    return failure.delivery;
  }
}

const ON = 1;
const OFF = 2;
/** A ticket is reported to last ten minutes. */
const TICKET_MS = 5 * 60_000;

const configSchema = z.object({ typing_ticket: someText });

/** The typing indicator is not a message, so it does not count against the send window. */
export function createTyping(client: Client, session: Session): Typing {
  /** Only of the chats where the sign is showing. */
  const tickets = new Map<string, { ticket: string | undefined; until: number }>();

  async function ticketFor(userId: string): Promise<string | undefined> {
    const known = tickets.get(userId);
    if (known && known.until > Date.now()) return known.ticket;
    const config = await client.call("getconfig", {
      ilink_user_id: userId,
      context_token: session.contextOf(userId),
    });
    const ticket = configSchema.parse(config).typing_ticket;
    tickets.set(userId, { ticket, until: Date.now() + TICKET_MS });
    return ticket;
  }

  async function setStatus(userId: string, status: number): Promise<void> {
    const ticket = await ticketFor(userId);
    if (ticket) await client.call("sendtyping", { ilink_user_id: userId, typing_ticket: ticket, status });
  }

  return {
    refreshMs: 5000,
    show: ({ chat }) => setStatus(chat, ON),
    hide: ({ chat }) => setStatus(chat, OFF).finally(() => tickets.delete(chat)),
  };
}
