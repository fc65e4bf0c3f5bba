import { z } from "zod";
import type { Typing } from "../port.ts";
import type { Client } from "./client.ts";
import { someText } from "./json.ts";
import type { Session } from "./session.ts";

const ON = 1;
const OFF = 2;
/** A ticket is reported to last ten minutes. */
const TICKET_MS = 5 * 60_000;

const configSchema = z.object({ typing_ticket: someText });

/** The sign is no message, so it spends none of the few sends. */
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
