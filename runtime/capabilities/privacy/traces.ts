/** Finds where a person's words are, in their own rows and in the rows of others. It changes nothing. */
import type { Store } from "../../core/store/store.ts";
import { type Echoes, lettersOf } from "./echoes.ts";
import { LIST, paged, type Theirs } from "./theirs.ts";

export interface Line {
  readonly id: number;
  readonly chatId: number;
  readonly text: string;
  /** Foyer's answer to them, and so not their own wording. */
  readonly isAnswer: 0 | 1;
}

export interface Quoting {
  readonly id: number;
  readonly chatId: number;
}

/** What they had Foyer post elsewhere. */
const POSTS = `(SELECT trim(arguments ->> 'text', char(9, 10, 13, 32)) FROM audit
                WHERE person_id IN them AND tool = 'chat_post' AND decision = 'allowed')`;

/** The result of a call that they typed is kept under no name and no turn, but begins with the call. */
const TYPED_CALLS = `(
  SELECT messages.id FROM turns CROSS JOIN messages USING (session_id)
  WHERE asker_id IN them AND direct_call IS NOT NULL AND author IS NULL AND turn_id IS NULL
    AND instr(text, (direct_call ->> 'name') || ' ' || (direct_call ->> 'input') || char(10)) = 1)`;

/** Both sides of their direct chats, and elsewhere their lines and what Foyer said for them. */
export const THEIR_MESSAGES = `messages
  WHERE chat_id IN their_chats OR person_id IN them OR turn_id IN their_turns
     OR id IN ${TYPED_CALLS} OR (author IS NULL AND turn_id IS NULL AND text IN ${POSTS})`;

export function linesOutsideDirectChats(theirs: Theirs): Line[] {
  return theirs.all(
    `SELECT * FROM (SELECT id, chat_id AS chatId, text, author IS NULL AND turn_id IS NOT NULL AS isAnswer
                    FROM ${THEIR_MESSAGES})
     WHERE chatId NOT IN their_chats`,
  );
}

/** Every name that they have gone by. */
export function namesOf(theirs: Theirs): string[] {
  return theirs.each<string>(
    `SELECT name FROM accounts WHERE person_id IN them AND name != ''
     UNION SELECT author FROM messages WHERE person_id IN them AND author != ''`,
  );
}

/** A quote is stored as a name and a text, so it is known by either. */
export function quotesOf(theirs: Theirs, lines: readonly Line[]): Quoting[] {
  const names = namesOf(theirs).map((name) => JSON.stringify(name));
  const channels = theirs.accounts().map((address) => address.slice(0, address.indexOf(":") + 1));
  const texts = new Set(lines.map(({ chatId, text }) => `${chatId} ${lettersOf(text)}`));
  const quotes = theirs.all<Quoting & { address: string; quote: string }>(
    `SELECT messages.id, chat_id AS chatId, address, quote FROM messages JOIN chats ON chats.id = chat_id
     WHERE quote IS NOT NULL`,
  );
  return quotes.filter(({ chatId, address, quote }) => {
    const [, name = "", text = quote] = /^("(?:[^"\\]|\\.)*"): (.*)$/s.exec(quote) ?? [];
    const isByName = names.includes(name) && channels.some((channel) => address.startsWith(channel));
    const letters = lettersOf(text);
    return isByName || (letters !== "" && texts.has(`${chatId} ${letters}`));
  });
}

/** A quote brings the files of the quoted message along, as if they were the quoter's. */
export function quotedFiles(theirs: Theirs, quotes: readonly Quoting[]): number[] {
  return theirs.each(
    `SELECT attachments.id FROM attachments JOIN messages ON messages.id = message_id
     WHERE message_id IN ${LIST} AND (instr(quote, name) OR (chat_id, name) IN (
       SELECT chat_id, name FROM attachments JOIN messages ON messages.id = message_id WHERE person_id IN them))`,
    JSON.stringify(quotes.map(({ id }) => id)),
  );
}

/** Where they have asked or spoken, or been quoted. */
export function chatsWith(theirs: Theirs, rows: readonly { chatId: number }[]): number[] {
  const asked = theirs.each(
    `SELECT id FROM their_chats
     UNION SELECT chat_id FROM sessions WHERE id IN (SELECT session_id FROM turns WHERE asker_id IN them)`,
  );
  return [...new Set([...asked, ...rows.map(({ chatId }) => chatId)])];
}

/** Any conversation of such a chat may have been shown their words, and so may one that has read the chat. */
export function conversationsIn(store: Store, chatIds: readonly number[]): number[] {
  const list = JSON.stringify(chatIds);
  const rows = store.all<{ id: number }>(
    `WITH names AS (SELECT value FROM chats, json_each(json_array(address, former_address, account))
                    WHERE chats.id IN ${LIST})
     SELECT id FROM conversations WHERE session_id IN (SELECT id FROM sessions WHERE chat_id IN ${LIST})
     UNION SELECT conversation_id FROM audit JOIN turns ON turns.id = audit.origin_id, json_each(needs) AS need
           WHERE decision = 'allowed' AND need.value ->> 'scope' = 'chat.read' AND need.value ->> 'resource' IN names`,
    list,
    list,
  );
  return rows.map(({ id }) => id);
}

/** Those into which a memory entry was recalled, or that searched it out. */
export function conversationsWith(store: Store, entries: Echoes): number[] {
  if (entries.isEmpty) return [];
  const found = new Set<number>();
  const sql = "SELECT id, conversation_id AS owner, entry FROM steps WHERE id > ? ORDER BY id LIMIT 200";
  const steps = paged<{ id: number; owner: number; entry: string }>((last) => store.all(sql, last?.id ?? 0));
  for (const { owner, entry } of steps) if (!found.has(owner) && entries.areIn(entry)) found.add(owner);
  return [...found];
}

/** What was or would be sent to them, for them, or about them. */
export function outboxOf(theirs: Theirs): number[] {
  return theirs.each(
    `SELECT id FROM outbox WHERE text != '' AND (
       chat_id IN their_chats OR turn_id IN their_turns OR text IN ${POSTS}
       OR text IN (SELECT 'approval-' || id || '.txt' FROM their_approvals)
       OR id IN (SELECT outbox_id FROM approval_cards WHERE approval_id IN their_approvals)
       OR kind = 'report' AND EXISTS (SELECT 1 FROM their_accounts WHERE instr(text, '\`' || address || '\`'))
       -- Whose command a notice answered is not recorded. Once it is sent, nothing needs its text.
       OR kind != 'reply' AND state IN ('sent', 'dismissed')
          AND (turn_id IS NULL OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(text, value))))
     -- The files that their turns sent, and the notices about their attachments.
     UNION SELECT outbox.id FROM outbox
           JOIN sessions USING (chat_id, thread) JOIN turns ON session_id = sessions.id
           WHERE turn_id IS NULL AND asker_id IN them AND chat_id NOT IN their_chats AND text != ''
             AND outbox.created_at BETWEEN turns.created_at AND ended_at`,
    JSON.stringify(namesOf(theirs)),
  );
}
