/** A schedule's chat, from its making to its end. Call these inside a write. */

import { isDeepStrictEqual } from "node:util";
import type { Chat } from "../../core/chats/chats.ts";
import { type Definition, targetsOf } from "./definition.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import type { ScheduleParts } from "./parts.ts";
import { say } from "./phrases.ts";
import { chatFor } from "./rights.ts";
import type { Schedule } from "./schedules.ts";

/** Other readers get another chat, so that they come by nothing that earlier runs have seen or kept. */
export function house(
  address: string,
  definition: Definition,
  origin: Chat | undefined,
  before: Schedule | undefined,
  parts: ScheduleParts,
): Chat {
  if (
    before &&
    !isDeepStrictEqual(readersOf(before, before.originId), readersOf(definition, origin?.id ?? null))
  ) {
    if (parts.runs.open(before.id).length > 0)
      tellAuthor(
        before,
        say`${titleOf(before, parts)} has other readers now, so the run that was under way is stopped.`,
        parts,
      );
    vacate(before, parts);
  }
  const planned = chatFor(address, definition, origin, parts);
  return parts.records.chats.keepUnattended(planned, planned.unattended ?? {});
}

/** Ends what is under way in a schedule's chat, and whatever was allowed there. */
export function vacate({ id, chatId }: Schedule, { records, schedules, runs, waits }: ScheduleParts): void {
  for (const run of runs.open(id))
    runs.end(run.id, "failed", "It was stopped, since its schedule was changed.");
  schedules.setBusy(id, false);
  waits.cancelTasks((turn) => turn.chatId === chatId);
  records.grants.revokeInChat(chatId);
  records.chats.retire(chatId);
}

function readersOf(definition: Definition, originId: number | null): Set<string> {
  return new Set([
    `${originId}`,
    ...targetsOf(definition).map(({ chatId, external }) => `${chatId} ${external}`),
  ]);
}
