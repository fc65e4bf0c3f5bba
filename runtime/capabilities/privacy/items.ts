/** What a person has left for others to be shown: memory entries, and what other capabilities share. */

import { basename } from "node:path";
import type { Chat } from "../../core/chats/chats.ts";
import type { PersonQuery } from "../../core/data/person-query.ts";
import type { DataRules, SharedItem } from "../../core/data/rules.ts";
import { splitFrontMatter } from "../../core/files/front-matter.ts";
import { decodeText } from "../../core/text.ts";
import { audienceOf } from "../../core/workspaces.ts";

export interface Item extends SharedItem {
  /** The first part of the scopes whose calls can show it. */
  readonly family: string;
}

/** One version of a memory file. `path` ends as under the workspaces' folder. */
export interface Version {
  readonly path: string;
  readonly bytes: Uint8Array | null;
}

/** An entry of theirs that was corrected or forgotten still exists in an undo record. */
export const EARLIER_VERSIONS = `changes
  WHERE label GLOB 'memory/*' AND root NOT GLOB '*/memory/people/*'
    AND EXISTS (SELECT 1 FROM their_accounts WHERE instr(before, CAST('(' || address || ')' AS BLOB)))`;

export function itemsOf(
  person: PersonQuery,
  entries: readonly Version[],
  rules: readonly DataRules[],
): Item[] {
  const earlier = person.all<Version>(
    `SELECT root || '/' || relative AS path, before AS bytes FROM ${EARLIER_VERSIONS}`,
  );
  const others = rules.flatMap(
    ({ shared }) => shared?.items(person).map((item) => ({ ...item, family: shared.scopePrefix })) ?? [],
  );
  return [...[...entries, ...earlier].map(entryItem), ...others];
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
