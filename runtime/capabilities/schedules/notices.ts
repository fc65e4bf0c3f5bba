import { isGroup } from "../../core/chats/chats.ts";
import { say, type Words } from "../../core/language/phrase.ts";
import type { ScheduleParts } from "./parts.ts";
import type { Schedule } from "./schedules.ts";

/** As Markdown, to begin a sentence with. */
export function titleOf({ id, name, trigger, isErrand }: Schedule, { messenger }: ScheduleParts): Words {
  if (trigger) return say`The trigger \`${trigger}\``;
  return isErrand ? say`The digest` : say`Schedule ${id} (“${messenger.literal(name)}”)`;
}

/**
 * In the author's direct chat, or else where the schedule was made, if that is all its audience. What can reach
 * its author in neither way goes to the owners. Call it inside a write.
 */
export function tellAuthor(schedule: Schedule, text: Words, { records, messenger }: ScheduleParts): void {
  const { people, chats, outbox } = records;
  const [asked] = schedule.to;
  if (schedule.isErrand && asked) return void outbox.add(asked, { kind: "notice", text });

  const origin = schedule.originId === null ? undefined : chats.get(schedule.originId);
  const isAtHome = chats.get(schedule.chatId).unattended?.standsFor !== undefined;
  const group = origin && isGroup(origin) && origin.mode && isAtHome ? origin : undefined;
  const accounts = [
    origin?.account ?? [],
    people.accountsOf(schedule.authorId).map(({ address }) => address),
  ].flat();
  const direct = accounts
    .filter((account) => people.roleOf(account))
    .map((account) => messenger.directChat(account))
    .find((chat) => chat?.personId === schedule.authorId);

  const [first, second] = [direct, group].flatMap((chat) => (chat ? { chatId: chat.id, thread: "" } : []));
  if (first) outbox.add(first, { kind: "notice", text, fallback: second });
  else messenger.warnOwners(text);
}
