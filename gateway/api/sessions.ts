import { z } from "zod";
import type { Session } from "../../runtime/core/chats/sessions.ts";
import { isoTime } from "../status.ts";
import { ownChat } from "./own-chat.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";
import { turnResult, turnResultSchema } from "./turn-result.ts";
import { workspaceField } from "./workspace-id.ts";

export const sessionId = z.string().min(1).max(100);

const pageInput = z.strictObject({
  session_id: sessionId,
  workspace_id: workspaceField,
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const messageSchema = z.object({
  id: z.int(),
  from: z.enum(["person", "foyer"]),
  text: z.string(),
  sent_at: z.iso.datetime(),
});

export function sessionRoutes(parts: ApiParts): Route[] {
  const { records } = parts.basics;

  /** An id resolves only inside the caller's own chat. */
  async function sessionNamed({ session_id, workspace_id }: z.infer<typeof pageInput>): Promise<Session> {
    const chat = await ownChat(workspace_id, parts);
    const session = records.sessions.find({ chatId: chat.id, thread: session_id });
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
      handle: async (input) =>
        records.messages
          .latest((await sessionNamed(input)).id, input.limit, input.before)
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
      handle: async (input) =>
        records.turns
          .latest((await sessionNamed(input)).id, input.limit)
          .flatMap((turn) => turnResult(records, turn) ?? []),
    }),
  ];
}
