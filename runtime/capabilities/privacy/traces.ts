/** Finds where a person's words are, in their own rows and in the rows of others. It changes nothing. */
import { CHAT_AND_WATCHES } from "../../core/chats/chats.ts";
import { DAY_MS } from "../../core/clock.ts";
import { LIST, type PersonQuery, type PersonScan } from "../../core/data/person-query.ts";
import { markedName } from "../../core/naming.ts";
import { pacedFlatMap } from "../../core/pacing.ts";
import type { SideConnection } from "../../core/store/side-connection.ts";
import { lettersOf } from "./repeats.ts";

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

export interface ConversationRef {
  readonly conversationId: number;
  readonly chatId: number;
}

/** What they had Foyer post elsewhere, each with the chat that it went to. */
const POSTS = `(SELECT chats.id, trim(arguments ->> 'text', char(9, 10, 13, 32))
                FROM audit JOIN chats ON needs ->> '$[0].resource' IN (address, former_address, account)
                WHERE audit.person_id IN them AND tool = 'chat_post' AND decision = 'allowed')`;

/** The result of a call that they typed is kept under no name and no turn, but begins with the call. */
const TYPED_CALLS = `(
  SELECT messages.id FROM turns CROSS JOIN messages USING (session_id)
  WHERE asker_id IN them AND call IS NOT NULL AND author IS NULL AND turn_id IS NULL
    AND instr(text, (call ->> 'name') || ' ' || (call ->> 'input') || char(10)) = 1)`;

/** Both sides of their direct chats, and elsewhere their lines and what Foyer said for them. */
export const THEIR_MESSAGES = `messages
  WHERE chat_id IN their_chats OR person_id IN them OR (turn_id IN their_turns AND person_id IS NULL)
     OR id IN ${TYPED_CALLS} OR (author IS NULL AND turn_id IS NULL AND (chat_id, text) IN ${POSTS})`;

export function linesOutsideDirectChats(person: PersonScan, messageIds: readonly number[]): Promise<Line[]> {
  return person.all(
    `SELECT id, chat_id AS chatId, text, author IS NULL AND turn_id IS NOT NULL AS isAnswer
     FROM messages WHERE id IN ${LIST} AND chat_id NOT IN their_chats`,
    JSON.stringify(messageIds),
  );
}

/** Every name that they have gone by. */
export function namesOf(person: PersonScan): Promise<string[]> {
  return person.each<string>(
    `SELECT name FROM accounts WHERE person_id IN them AND name != ''
     UNION SELECT author FROM messages WHERE person_id IN them AND author != ''`,
  );
}

/** A quote is stored as a name and a text, so it is known by its text, or by a name that nobody else has. */
export async function quotesOf(
  person: PersonScan,
  lines: readonly Line[],
  allNames: readonly string[],
): Promise<Quoting[]> {
  const others = new Set(await person.each<string>("SELECT name FROM accounts WHERE person_id NOT IN them"));
  const names = allNames.filter((name) => !others.has(name)).map((name) => JSON.stringify(name));
  const accounts = await person.each<string>("SELECT address FROM their_accounts");
  const channels = accounts.map((address) => address.slice(0, address.indexOf(":") + 1));
  const texts = new Set(await pacedFlatMap(lines, ({ chatId, text }) => [`${chatId} ${lettersOf(text)}`]));
  const quotes = await person.all<Quoting & { address: string; quote: string }>(
    `SELECT messages.id, chat_id AS chatId, address, quote FROM messages JOIN chats ON chats.id = chat_id
     WHERE quote IS NOT NULL`,
  );
  return pacedFlatMap(quotes, ({ id, chatId, address, quote }) => {
    const [, name = "", text = quote] = /^("(?:[^"\\]|\\.)*"): (.*)$/s.exec(quote) ?? [];
    const isByName = names.includes(name) && channels.some((channel) => address.startsWith(channel));
    const letters = lettersOf(text);
    return isByName || (letters !== "" && texts.has(`${chatId} ${letters}`)) ? [{ id, chatId }] : [];
  });
}

/** A quote brings the files of the quoted message along, as if they were the quoter's. */
export function quotedFiles(person: PersonQuery, quotes: readonly Quoting[]): number[] {
  return person.each(
    `SELECT attachments.id FROM attachments JOIN messages ON messages.id = message_id
     WHERE message_id IN ${LIST} AND (instr(quote, name) OR (chat_id, name) IN (
       SELECT chat_id, name FROM attachments JOIN messages ON messages.id = message_id WHERE person_id IN them))`,
    JSON.stringify(quotes.map(({ id }) => id)),
  );
}

/** Where they have asked or spoken, or been quoted. */
export async function chatsWith(person: PersonScan, rows: readonly { chatId: number }[]): Promise<number[]> {
  const asked = await person.each(
    `SELECT id FROM their_chats
     UNION SELECT chat_id FROM sessions WHERE id IN (SELECT session_id FROM turns WHERE asker_id IN them)`,
  );
  return [...new Set([...asked, ...rows.map(({ chatId }) => chatId)])];
}

/** A time before which nothing of theirs was in a chat. A platform's clock may be ahead of ours, so it is a day early. */
export async function firstTraceIn(
  person: PersonScan,
  chatId: number,
  messages: readonly Quoting[],
): Promise<number> {
  const [first = 0] = await person.each(
    `SELECT coalesce(min(at), 0) FROM (
       SELECT sent_at AS at FROM messages WHERE id IN ${LIST}
       UNION ALL SELECT created_at FROM sessions JOIN turns ON session_id = sessions.id
                 WHERE chat_id = ? AND asker_id IN them)`,
    JSON.stringify(messages.filter((message) => message.chatId === chatId).map(({ id }) => id)),
    chatId,
  );
  return first - DAY_MS;
}

/** Any conversation of a chat may have been shown its lines, and so may one that has read the chat, unless it ended before. */
export function conversationsIn(
  side: SideConnection,
  chatId: number,
  since: number,
): Promise<ConversationRef[]> {
  return side.all(
    `WITH names AS (SELECT value FROM chats, json_each(json_array(address, former_address, account))
                    WHERE chats.id = @chatId)
     SELECT steps.conversation_id AS conversationId, chat_id AS chatId
     FROM sessions JOIN turns ON session_id = sessions.id JOIN steps ON turn_id = turns.id
     WHERE chat_id IN ${CHAT_AND_WATCHES} AND coalesce(ended_at, @since) >= @since
     UNION SELECT conversation_id, audit.chat_id FROM audit JOIN turns ON turns.id = audit.origin_id
           WHERE tool IN ('chat_search', 'chat_read') AND at >= @since AND decision = 'allowed'
             AND EXISTS (SELECT 1 FROM json_each(needs) WHERE value ->> 'resource' IN names)`,
    { chatId, since },
  );
}

/** What a notice that names them holds: one of their addresses, or one of their names. */
export async function labelsOf(
  person: PersonScan,
  names: readonly string[],
  literal: (text: string) => string,
): Promise<string[]> {
  const addresses = await person.each<string>("SELECT address FROM their_accounts");
  return [...addresses.map((address) => `\`${address}\``), ...names.map((name) => markedName(name, literal))];
}

/** Its parameter is a JSON array of labels. */
function naming(column: string): string {
  return `EXISTS (SELECT 1 FROM json_each(?) WHERE instr(${column}, value))`;
}

/** What was or would be sent to them, for them, or about them. `chatIds` are where they have been. */
export function outboxOf(
  person: PersonScan,
  chatIds: readonly number[],
  approvalIds: readonly string[],
  labels: readonly string[],
): Promise<number[]> {
  return person.each(
    `SELECT id FROM outbox WHERE text != '' AND (
       chat_id IN their_chats OR turn_id IN their_turns OR (chat_id, text) IN ${POSTS}
       OR text IN (SELECT 'approval-' || id || '.txt' FROM their_approvals)
       OR coalesce(replaces, id) IN (SELECT outbox_id FROM approval_cards WHERE approval_id IN their_approvals)
       OR (kind = 'report' OR kind != 'reply' AND state IN ('sent', 'dismissed')) AND ${naming("text")}
       OR kind != 'reply' AND state IN ('sent', 'dismissed') AND (
         coalesce(replaces, id) IN (SELECT outbox_id FROM approval_cards WHERE approval_id IN ${LIST})
         -- Whose command a notice answered is not recorded. Once it is sent, nothing needs its text.
         OR turn_id IS NULL AND chat_id IN ${LIST}
         -- A card names who decides, and then who has.
         OR coalesce(replaces, id) IN (SELECT outbox_id FROM approval_cards WHERE approval_id IN (
           SELECT approval_id FROM approval_cards JOIN outbox AS card ON card.id = outbox_id WHERE card.chat_id IN their_chats
           UNION SELECT id FROM waits WHERE decided_by IN their_accounts))
         -- An asker is told who decides.
         OR turn_id IN (SELECT waits.turn_id FROM waits JOIN approval_cards ON approval_id = waits.id
                        JOIN outbox AS card ON card.id = outbox_id WHERE card.chat_id IN their_chats)))
     -- The files that their turns sent, and the notices about their attachments.
     UNION SELECT outbox.id FROM outbox
           JOIN sessions USING (chat_id, thread) JOIN turns ON session_id = sessions.id
           WHERE turn_id IS NULL AND asker_id IN them AND chat_id NOT IN their_chats AND text != ''
             AND outbox.created_at BETWEEN turns.created_at AND ended_at`,
    JSON.stringify(labels),
    JSON.stringify(approvalIds),
    JSON.stringify(chatIds),
  );
}

/** Other people's turns that ended in a notice which names them, as someone who decides or by a label. */
export function noticesNaming(person: PersonScan, labels: readonly string[]): Promise<number[]> {
  return person.each(
    `SELECT id FROM turns WHERE state != 'done' AND result != '' AND ${naming("result")}
     UNION SELECT waits.turn_id FROM waits JOIN approval_cards ON approval_id = waits.id
           JOIN outbox ON outbox.id = outbox_id WHERE outbox.chat_id IN their_chats`,
    JSON.stringify(labels),
  );
}
