/** The parts of an export that come from the database. */

import { type Chat, isGroup } from "../../core/chats/chats.ts";
import type { StoredMessage } from "../../core/chats/messages.ts";
import { type PersonQuery, paged } from "../../core/data/person-query.ts";
import type { ExportedFile } from "../../core/data/rules.ts";
import { localTime } from "../../core/local-time.ts";
import type { Repositories } from "../../core/repositories.ts";

const PAGE = 200;

type Said = Pick<StoredMessage, "sentAt" | "author" | "text" | "quote" | "forwardedFrom">;
const SAID =
  "SELECT sent_at AS sentAt, author, text, quote, forwarded_from AS forwardedFrom FROM messages WHERE id = ?";

const CONTENTS = `direct-chats/  Your direct chats with Foyer, both sides.
groups/        What you said in each group, and the files that you sent there.
workspaces/    In each workspace, your files and your memory, and the entries that you saved for a group or for
               everyone. The files that you sent in a direct chat are in the folder "inbox".
audit.jsonl    Each use of a tool that you asked for, and what was decided about it.
usage.jsonl    The tokens that your questions used.`;

export function readme(
  person: PersonQuery,
  files: readonly ExportedFile[],
  { people }: Repositories,
  timezone: string,
): string {
  const accounts = person.accounts().map((address) => {
    return `  ${address}, ${JSON.stringify(people.find(address)?.name)}, ${people.roleOf(address) ?? "no role"}`;
  });
  const listed = files.map(({ name, about }) => `${name.padEnd(13)}  ${about}`);
  const times = `Times in the chats are those of ${timezone}. A folder that would be empty is left out.`;
  return ["What Foyer holds for these accounts:", ...accounts, "", CONTENTS, ...listed, "", times, ""].join(
    "\n",
  );
}

/** Of a group, only the person's own lines, and not what they quoted. */
export function* chatText(
  person: PersonQuery,
  chat: Chat,
  repos: Repositories,
  timezone: string,
): Generator<string> {
  const kind = isGroup(chat) ? `The group ${JSON.stringify(chat.title)}` : "A direct chat";
  yield `${kind} on ${chat.platform} (${chat.address})\n`;

  // Some platforms give whole seconds, which would put a question before the answer to the last one.
  const rows = person.all<{ id: number; thread: string }>(
    `SELECT messages.id, thread FROM messages JOIN sessions ON sessions.id = session_id
     WHERE messages.chat_id = ? AND (person_id IN them OR messages.chat_id IN their_chats)
     ORDER BY sent_at / 1000, messages.id`,
    chat.id,
  );
  for (const { id, thread } of rows) {
    const message = repos.store.get<Said>(SAID, id);
    if (!message) continue;
    const { sentAt, author, text, quote, forwardedFrom } = message;
    const files = repos.attachments.ofMessage(id);
    const lines = [
      !isGroup(chat) && quote?.replace(/^/gm, "> "),
      forwardedFrom && `[Forwarded from ${forwardedFrom}]`,
      text,
      ...files.map(({ name, path }) => `[File ${JSON.stringify(name)}: ${path ?? "not saved"}]`),
    ];
    const heading = `${localTime(sentAt, timezone)}  ${author ?? "Foyer"}${thread && `  (thread ${thread})`}`;
    yield `\n${heading}\n${lines.filter(Boolean).join("\n").replace(/^/gm, "  ")}\n`;
  }
}

const FIELDS = {
  audit: `'tool', tool, 'arguments', json(arguments), 'needs', json(needs), 'decision', decision,
          'decided_by', decided_by, 'outcome', outcome, 'problem', problem`,
  usage: `'model', model, 'input_tokens', input_tokens, 'cached_tokens', cached_tokens,
          'output_tokens', output_tokens, 'usd', usd`,
};

export function* tableLines(person: PersonQuery, table: keyof typeof FIELDS): Generator<string> {
  const sql = `SELECT rowid AS id, json_object('at', strftime('%Y-%m-%dT%H:%M:%fZ', at / 1000.0, 'unixepoch'),
                 'chat', (SELECT address FROM chats WHERE chats.id = chat_id), ${FIELDS[table]}) AS json
               FROM ${table} WHERE rowid > ? AND +person_id IN them ORDER BY rowid LIMIT ${PAGE}`;
  for (const { json } of paged<{ id: number; json: string }>((last) => person.all(sql, last?.id ?? 0)))
    yield `${json}\n`;
}
