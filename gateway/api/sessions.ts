import { z } from "zod";
import type { Session } from "../../runtime/core/chats/sessions.ts";
import { LOCAL_OWNER } from "../address.ts";
import { isoTime } from "../status.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";
import { turnResult, turnResultSchema } from "./turn-result.ts";

export const sessionId = z.string().min(1).max(100);

const pageInput = z.strictObject({
  session_id: sessionId,
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const messageSchema = z.object({
  id: z.int(),
  from: z.enum(["person", "foyer"]),
  text: z.string(),
  sent_at: z.iso.datetime(),
});

export function sessionRoutes({ basics: { records } }: ApiParts): Route[] {
  /** An id resolves only inside the caller's own chat. */
  function sessionNamed(thread: string): Session {
    const chat = records.chats.find(LOCAL_OWNER);
    const session = chat && records.sessions.find({ chatId: chat.id, thread });
    if (!session) throw new NotFound("There is no such session.");
    return session;
  }

  return [
    route({
      name: "listSessionMessages",
      summary: "What was said in a session",
      method: "GET",
      path: "/api/v1/sessions/{session_id}/messages",
      input: pageInput.extend({
        before: z.coerce.number().int().optional().describe("Only messages with a lower id"),
      }),
      output: z.array(messageSchema),
      handle: ({ session_id, limit, before }) =>
        records.messages
          .latest(sessionNamed(session_id).id, limit, before)
          .map(({ id, author, text, sentAt }) => {
            return {
              id,
              from: author === null ? ("foyer" as const) : ("person" as const),
              text,
              sent_at: isoTime(sentAt),
            };
          }),
    }),
    route({
      name: "listSessionResults",
      summary: "How a session's last turns ended, for a caller who was gone by then",
      method: "GET",
      path: "/api/v1/sessions/{session_id}/results",
      input: pageInput,
      output: z.array(turnResultSchema),
      handle: ({ session_id, limit }) =>
        records.turns
          .latest(sessionNamed(session_id).id, limit)
          .flatMap((turn) => turnResult(records, turn) ?? []),
    }),
  ];
}
