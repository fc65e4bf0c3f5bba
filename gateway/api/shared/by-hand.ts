import { messageOf } from "../../../runtime/core/errors.ts";
import type { Need } from "../../../runtime/core/permissions/need.ts";
import type { ApiParts } from "../http/route.ts";
import { demand, type Standpoint } from "./standpoint.ts";

export interface Deed {
  /** What the audit log shows in place of a tool. */
  readonly name: string;
  /** Owners read these, so they say what was changed and hold none of its content. */
  readonly facts: object;
  readonly need: Need;
}

/** Makes a change that a person asked for in the companion, if they may. */
export async function doByHand(
  standpoint: Standpoint,
  deed: Deed,
  parts: ApiParts,
  change: () => unknown,
): Promise<void> {
  demand(standpoint, deed.need);
  await audited(standpoint, deed, parts, change);
}

/** As for a tool, the audit row is on disk before the change is made. */
export async function audited<Result>(
  standpoint: Standpoint,
  { name, facts, need }: Deed,
  { basics }: ApiParts,
  change: () => Result | Promise<Result>,
): Promise<Result> {
  const { store, tokens, sessions, turns, audit } = basics.records;
  const { caller, own, chat, personId, role } = standpoint;

  const directCall = { id: "by hand", name, input: JSON.stringify(facts) };
  const id = await store.write(() => {
    // No caller can name this session, and a group's own is left alone.
    const session = caller.token
      ? tokens.enter(caller.token, "")
      : sessions.enter({ chatId: own.id, thread: "" });
    const turn = turns.addDone(session, { askerId: personId, askerRole: role, directCall });
    const subject = { tool: name, arguments: directCall.input, needs: [need] };
    return audit.add({ ...turn, chatId: chat.id, thread: "" }, subject, "allowed", caller.account);
  });

  let result: Result;
  try {
    result = await change();
  } catch (error) {
    await store.write(() => audit.finish(id, { isError: true, text: messageOf(error) }));
    throw error;
  }
  await store.write(() => audit.finish(id, { isError: false, text: "" }));
  return result;
}
