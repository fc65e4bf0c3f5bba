import { type Chat, homeIdOf, isGroup } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { targetsOf } from "./definition.ts";
import type { ScheduleDeps } from "./deps.ts";
import { say } from "./phrases.ts";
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
  { repos }: ScheduleDeps,
): boolean {
  if (schedule.originId === null || schedule.isOneOff) return false;
  if (!isGroup(chat) && (schedule.authorId === personId || (isOwner && isTyped))) return true;
  const origin = repos.chats.get(schedule.originId);
  if (!isSameAudience(origin, repos.chats.get(homeIdOf(chat)))) return false;
  // Outsiders are not shown what was made before they came.
  return (
    !origin.external ||
    (repos.chats.get(schedule.chatId).external &&
      targetsOf(schedule).every(({ chatId, external }) => external || chatId !== origin.id))
  );
}

/** What stands for the name and the text of someone else's private schedule. */
const PRIVATE = "(private)";

/** It was made in its author's direct chat, posts only there, and needs nothing that anyone had to allow. */
function isPrivate({ chatId, job, allow }: Schedule, { repos }: ScheduleDeps): boolean {
  return (
    job.kind !== "action" && job.kind !== "digest" && allow.length === 0 && !isGroup(repos.chats.get(chatId))
  );
}

export function isHiddenFrom(personId: number | undefined, schedule: Schedule, deps: ScheduleDeps): boolean {
  return schedule.authorId !== personId && isPrivate(schedule, deps);
}

/** An owner sees that a private schedule exists and when it runs, but not what it says. */
export function asShownTo(personId: number | undefined, schedule: Schedule, deps: ScheduleDeps): Schedule {
  const { job } = schedule;
  if (!isHiddenFrom(personId, schedule, deps) || job.kind === "action") return schedule;
  return { ...schedule, name: PRIVATE, job: { ...job, text: PRIVATE }, fileIn: schedule.fileIn && PRIVATE };
}

/** Whoever changes a schedule becomes its author, and would then be shown it. */
export function refuseIfHidden(personId: number, schedule: Schedule | undefined, deps: ScheduleDeps): void {
  if (schedule && isHiddenFrom(personId, schedule, deps))
    throw new Refusal(
      say`That schedule is private to its author. You can pause or delete it, but not change it.`,
    );
}

export function visibleTo(viewer: Viewer, deps: ScheduleDeps): Schedule[] {
  return deps.schedules
    .listed(0, -1, { withFinished: false })
    .filter((schedule) => isVisible(schedule, viewer, deps))
    .map((schedule) => asShownTo(viewer.personId, schedule, deps));
}

export function seenBy(id: number, viewer: Viewer, deps: ScheduleDeps): Schedule {
  const schedule = deps.schedules.find(id);
  if (!schedule || !isVisible(schedule, viewer, deps))
    throw new Refusal(say`There is no such schedule here.`);
  return asShownTo(viewer.personId, schedule, deps);
}

export function managedBy(id: number, viewer: Viewer, deps: ScheduleDeps): Schedule {
  const schedule = seenBy(id, viewer, deps);
  if (schedule.authorId !== viewer.personId && !viewer.isOwner)
    throw new Refusal(say`Only its author or an owner can change that schedule.`);
  return schedule;
}
