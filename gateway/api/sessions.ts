import { z } from "zod";
import type { Session } from "../../runtime/core/chats/sessions.ts";
import { TOKEN_THREAD, threadOfSession } from "../../runtime/core/people/tokens.ts";
import { isoTime } from "../status.ts";
import type { Caller } from "./caller.ts";
import { callersChat } from "./own-chat.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";
import { turnResult, turnResultSchema } from "./turn-result.ts";
import { workspaceField } from "./workspace-id.ts";

export const sessionId = z
  .string()
  .min(1)
  .max(100)
  .refine((id) => !id.startsWith(TOKEN_THREAD), { error: `must not start with "${TOKEN_THREAD}"` });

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

  /** An id resolves only inside the caller's own chat, and there each token has sessions of its own. */
  async function sessionNamed(
    { session_id, workspace_id }: z.infer<typeof pageInput>,
    caller: Caller,
  ): Promise<Session> {
    const chat = await callersChat(caller, workspace_id, parts);
    const thread = caller.token ? threadOfSession(caller.token, session_id) : session_id;
    const session = records.sessions.find({ chatId: chat.id, thread });
    if (!session) throw new NotFound("There is no such session.");
    return session;
  }

  return [
    route({
      name: "listSessionMessages",
      summary: "What was said in a session",
      method: "GET",
      path: "/api/v1/sessions/{session_id}/messages",
      access: "audience",
      input: pageInput.extend({
        before: z.coerce.number().int().optional().describe("Only messages with a lower id"),
      }),
      output: z.array(messageSchema),
      handle: async (input, { caller }) =>
        records.messages
          .latest((await sessionNamed(input, caller)).id, input.limit, input.before)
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
      access: "audience",
      input: pageInput,
      output: z.array(turnResultSchema),
      handle: async (input, { caller }) =>
        records.turns
          .latest((await sessionNamed(input, caller)).id, input.limit)
          .flatMap((turn) => turnResult(records, turn) ?? []),
    }),
  ];
}
