/** What a person has left for others to be shown: memory entries, cards of the task board, and schedules. */
import { basename } from "node:path";
import { type Chat, homeIdOf } from "../../core/chats/chats.ts";
import { splitFrontMatter } from "../../core/files/front-matter.ts";
import type { Records } from "../../core/records.ts";
import { decodeText } from "../../core/text.ts";
import { audienceOf } from "../../core/workspaces.ts";
import { type Definition, targetsOf } from "../schedules/definition.ts";
import type { Theirs } from "./theirs.ts";

export interface Item {
  /** The first part of the scopes whose calls can show it. */
  readonly family: "memory" | "tasks" | "schedules";
  readonly text: string;
  /** Whether a chat could be shown it at all. The same words anywhere else are someone else's. */
  isSeenIn(chat: Chat): boolean;
  /** The chats that it has been posted to unasked. */
  readonly postedIn?: readonly number[];
}

/** One version of a memory file. `path` ends as under the workspaces' folder. */
export interface Version {
  readonly path: string;
  readonly bytes: Uint8Array | null;
}

/** An entry of theirs that anyone has corrected or forgotten lives on in an undo record. */
export const EARLIER_VERSIONS = `changes
  WHERE label GLOB 'memory/*' AND root NOT GLOB '*/memory/people/*'
    AND EXISTS (SELECT 1 FROM their_accounts WHERE instr(before, CAST('(' || address || ')' AS BLOB)))`;

export function itemsOf(theirs: Theirs, entries: readonly Version[], records: Records): Item[] {
  const earlier = theirs.all<Version>(
    `SELECT root || '/' || relative AS path, before AS bytes FROM ${EARLIER_VERSIONS}`,
  );
  return [...[...entries, ...earlier].map(entryItem), ...cards(theirs), ...schedules(theirs, records)];
}

/** An entry is always shown with its name, so even one that is too short to be known by its words is found. */
function entryItem({ path, bytes }: Version): Item {
  const liesIn = (chat: Chat, folder: string): boolean =>
    path.includes(`/${chat.workspace}/memory/${folder}/`);
  return {
    family: "memory",
    text: `${basename(path)}\n${bytes ? splitFrontMatter(decodeText(bytes)).body : ""}`,
    isSeenIn: (chat) => liesIn(chat, audienceOf(chat)) || (!chat.external && liesIn(chat, "shared")),
  };
}

function cards(theirs: Theirs): Item[] {
  const rows = theirs.all<{ workspace: string; text: string }>(
    `SELECT workspace, title AS text FROM tasks WHERE title_by IN them
     UNION ALL SELECT workspace, notes FROM tasks WHERE notes_by IN them`,
  );
  return rows.map(({ workspace, text }) => ({
    family: "tasks",
    text,
    isSeenIn: (chat) => chat.workspace === workspace && !chat.external,
  }));
}

/** Owners can list every schedule, but are not shown the text of one that stays in a direct chat. */
function schedules(theirs: Theirs, { chats, people }: Records): Item[] {
  const rows = theirs.all<{ chatId: number; originId: number | null; definition: string }>(
    "SELECT chat_id AS chatId, origin_id AS originId, definition FROM schedules WHERE author_id IN them",
  );
  return rows.map(({ chatId, originId, definition: json }) => {
    const definition: Definition = JSON.parse(json);
    const { name, job } = definition;
    const postedIn = targetsOf(definition).map((target) => target.chatId);
    const isListed = chats.get(chatId).personId === null;
    const isOwners = ({ account }: Chat): boolean => account !== null && people.roleOf(account) === "owner";
    return {
      family: "schedules",
      text: `${name}\n${"text" in job ? job.text : ""}`,
      postedIn,
      isSeenIn: (chat) => [originId, ...postedIn].includes(homeIdOf(chat)) || (isListed && isOwners(chat)),
    };
  });
}
