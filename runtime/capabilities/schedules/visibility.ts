import { type Chat, homeIdOf, isGroup } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { say } from "../../core/language/phrase.ts";
import type { ScheduleParts } from "./parts.ts";
import { isSameAudience } from "./rights.ts";
import type { Schedule } from "./schedules.ts";

export interface Viewer {
  readonly personId: number;
  readonly isOwner: boolean;
  readonly chat: Chat;
  /** A person typed it, so the answer goes to no model. */
  readonly isTyped: boolean;
}

/** A group sees what was made in it, and a direct chat what its person made anywhere. An owner who types sees all. */
function isVisible(
  schedule: Schedule,
  { personId, isOwner, chat, isTyped }: Viewer,
  { records }: ScheduleParts,
): boolean {
  if (schedule.originId === null || schedule.isErrand) return false;
  if (!isGroup(chat) && (schedule.authorId === personId || (isOwner && isTyped))) return true;
  return isSameAudience(records.chats.get(schedule.originId), records.chats.get(homeIdOf(chat)));
}

export function visibleTo(viewer: Viewer, parts: ScheduleParts): Schedule[] {
  return parts.schedules
    .listed(0, -1, { withFinished: false })
    .filter((schedule) => isVisible(schedule, viewer, parts));
}

export function seenBy(id: number, viewer: Viewer, parts: ScheduleParts): Schedule {
  const schedule = parts.schedules.find(id);
  if (!schedule || !isVisible(schedule, viewer, parts))
    throw new Refusal(say`There is no such schedule here.`);
  return schedule;
}

export function managedBy(id: number, viewer: Viewer, parts: ScheduleParts): Schedule {
  const schedule = seenBy(id, viewer, parts);
  if (schedule.authorId !== viewer.personId && !viewer.isOwner)
    throw new Refusal(say`Only its author or an owner can change that schedule.`);
  return schedule;
}
