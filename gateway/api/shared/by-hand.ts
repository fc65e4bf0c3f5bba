import { messageOf } from "../../../runtime/core/errors.ts";
import type { Need } from "../../../runtime/core/permissions/need.ts";
import { BY_HAND, type Turn } from "../../../runtime/core/turns/turns.ts";
import type { ApiParts } from "../http/route.ts";
import { demand, type Standpoint } from "./standpoint.ts";

export interface Deed {
  /** What the audit log shows in place of a tool. */
  readonly name: string;
  /** What the audit log shows as its arguments. */
  readonly facts: object;
  readonly need: Need;
}

/** Makes a change that a person asked for in the companion or with the CLI, if they may. */
export async function doByHand(
  standpoint: Standpoint,
  deed: Deed,
  parts: ApiParts,
  change: (turn: Turn) => unknown,
): Promise<void> {
  if (standpoint.isDenied(deed.need))
    await parts.basics.records.store.write(() => record(standpoint, deed, "denied", parts));
  demand(standpoint, deed.need);
  await audited(standpoint, deed, parts, change);
}

/** As for a tool, the audit row is on disk before the change is made. */
export async function audited<Result>(
  standpoint: Standpoint,
  deed: Deed,
  parts: ApiParts,
  change: (turn: Turn) => Result | Promise<Result>,
): Promise<Result> {
  const { store, audit } = parts.basics.records;
  const { id, turn } = await store.write(() => record(standpoint, deed, "allowed", parts));

  let result: Result;
  try {
    result = await change(turn);
  } catch (error) {
    await store.write(() => audit.finish(id, { isError: true, text: messageOf(error) }));
    throw error;
  }
  await store.write(() => audit.finish(id, { isError: false, text: "" }));
  return result;
}

/** Adds the audit row, with a turn for it to refer to. Call it inside a write. */
function record(
  { caller, own, chat, personId, role }: Standpoint,
  { name, facts, need }: Deed,
  decision: "allowed" | "denied",
  { basics }: ApiParts,
): { id: number; turn: Turn } {
  const { tokens, sessions, turns, audit } = basics.records;
  const directCall = { id: BY_HAND, name, input: JSON.stringify(facts) };
  // No caller can name this session, and a group's own is left alone.
  const session = caller.token
    ? tokens.enter(caller.token, "")
    : sessions.enter({ chatId: own.id, thread: "" });
  const done = turns.addDone(session, { askerId: personId, askerRole: role, directCall });
  const turn = { ...done, chatId: chat.id, thread: "" };
  const subject = { tool: name, arguments: directCall.input, needs: [need] };
  return { id: audit.add(turn, subject, decision, decision === "allowed" ? caller.account : "Foyer"), turn };
}
