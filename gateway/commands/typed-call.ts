import type { Records } from "../../runtime/core/records.ts";
import type { Invocation } from "./commands.ts";

/** Has a command's sender make a tool call, through the gate and with no model. The call's turn gives the answer. */
export function typeCall(
  { people, sessions, turns }: Records,
  { spot, account, role, message }: Invocation,
  name: string,
  input: unknown,
): undefined {
  turns.enqueue(sessions.enter(spot), {
    askerId: people.meet(account, message.senderName).personId,
    askerRole: role,
    replyTo: message.replyTo,
    directCall: { id: "typed", name, input: JSON.stringify(input) },
  });
  return undefined;
}
