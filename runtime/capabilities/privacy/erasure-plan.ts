/**
 * Works out what erasing a person takes from other people's rows, and changes nothing. The preview and the erasure
 * both go by it. Text is compared only where a record shows that their words were put before that chat.
 */

import type { PersonScan } from "../../core/data/person-query.ts";
import type { DataRules } from "../../core/data/rules.ts";
import { paced, pacedFlatMap } from "../../core/pacing.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { SideConnection } from "../../core/store/side-connection.ts";
import { entriesIn } from "../memory/sources.ts";
import type { PrivacyDeps } from "./folders.ts";
import type { Item } from "./items.ts";
import { hasName, RepeatFinder } from "./repeats.ts";
import * as traces from "./traces.ts";

export interface ErasurePlan {
  /** Their own, which go whole. */
  readonly messages: readonly number[];
  /** Whose transcripts carry their words. */
  readonly conversations: readonly traces.ConversationRef[];
  readonly quotes: readonly traces.Quoting[];
  /** What is emptied whole. */
  readonly outbox: readonly number[];
  /** The turns of others whose result is emptied. */
  readonly notices: readonly number[];
  /** Foyer's words to other people, without the lines that tell of the person. */
  readonly rewritten: readonly Rewritten[];
  /** Other people's requests, whose cards show an item of theirs. */
  readonly approvals: readonly string[];
}

interface Rewritten {
  readonly table: "messages" | "outbox" | "turns";
  readonly id: number;
  readonly text: string;
}

/** A chat that was shown some texts, in a conversation or as the answer to a command. */
interface Exposure {
  readonly chatId: number;
  readonly conversationId?: number;
  readonly texts: readonly string[];
}

/** Single rows are looked up in the repositories, and all else is read on the side. */
type Source = Repositories & { readonly side: SideConnection };

export async function planErasure(
  person: PersonScan,
  items: readonly Item[],
  { rules, repos, messenger }: PrivacyDeps,
): Promise<ErasurePlan> {
  const { side } = person;
  const source = { ...repos, side };
  const messages = await person.each(`SELECT id FROM ${traces.THEIR_MESSAGES}`);
  const names = await traces.namesOf(person);
  const lines = await traces.linesOutsideDirectChats(person, messages);
  const quotes = await traces.quotesOf(person, lines, names);
  const traced = [...lines, ...quotes];
  const chats = await traces.chatsWith(person, traced);

  async function heardIn(chatId: number): Promise<Exposure[]> {
    const said = lines.filter((line) => line.chatId === chatId && !line.isAnswer).map(({ text }) => text);
    const texts = [...said, ...textsSeenIn(chatId, items, repos)];
    const places = await traces.conversationsIn(
      side,
      chatId,
      await traces.firstTraceIn(person, chatId, traced),
    );
    return [{ chatId }, ...places].map((place) => ({ ...place, texts }));
  }

  const exposures = [
    ...(await pacedFlatMap(chats, heardIn)),
    ...(await recalled(person, items, repos)),
    ...(await recalledEarlier(items, source)),
    ...(await readByCalls(items, source)),
    ...(await pacedFlatMap(rules, (rule) => toldAsContext(rule, items, source))),
    ...(await posted(items, side)),
  ];
  const conversations = new Map(
    exposures.flatMap(({ conversationId, chatId }) =>
      conversationId === undefined ? [] : [[conversationId, { conversationId, chatId }] as const],
    ),
  );
  const approvals = await shownOnCards(items, source);
  const writings = await Promise.all(rules.flatMap((rule) => rule.writings?.(person) ?? []));
  const labels = await traces.labelsOf(person, names, messenger.literal);
  const outbox = [
    ...(await traces.outboxOf(person, chats, approvals, labels)),
    ...writings.flatMap(({ outbox }) => outbox),
  ];
  const notices = [
    ...(await traces.noticesNaming(person, labels)),
    ...writings.flatMap(({ turns }) => turns),
  ];
  const gone = {
    messages: new Set(messages),
    outbox: new Set(outbox),
    turns: new Set([...notices, ...(await person.each("SELECT id FROM their_turns"))]),
  };
  const rewritten = await pacedFlatMap(new Set(exposures.map(({ chatId }) => chatId)), async (chatId) => {
    const texts = new Set(
      exposures.filter((exposure) => exposure.chatId === chatId).map(({ texts }) => texts),
    );
    const repeats = new RepeatFinder([...texts].flat());
    const known = chats.includes(chatId) ? names : [];
    const tellsOfThem = (line: string): boolean =>
      repeats.areIn(line) || known.some((name) => hasName(line, name));
    return (await ownLines(chatId, tellsOfThem, side)).filter(({ table, id }) => !gone[table].has(id));
  });
  return {
    messages,
    conversations: [...conversations.values()],
    quotes,
    outbox,
    notices,
    rewritten,
    approvals,
  };
}

function textsSeenIn(chatId: number, items: readonly Item[], { chats }: Repositories): string[] {
  const chat = chats.get(chatId);
  return items.filter((item) => item.isSeenIn(chat)).map(({ text }) => text);
}

/** Keeps those whose text repeats an item that their chat could see. */
async function repeating<Row extends { chatId: number; text: string }>(
  rows: Iterable<Row> | AsyncIterable<Row>,
  items: readonly Item[],
  repos: Repositories,
): Promise<(Omit<Row, "text"> & Exposure)[]> {
  if (items.length === 0) return [];
  const byChat = new Map<number, { texts: string[]; repeats: RepeatFinder }>();
  const found: (Omit<Row, "text"> & Exposure)[] = [];
  for await (const { text, ...row } of paced(rows)) {
    const texts = byChat.get(row.chatId)?.texts ?? textsSeenIn(row.chatId, items, repos);
    const repeats = byChat.get(row.chatId)?.repeats ?? new RepeatFinder(texts);
    byChat.set(row.chatId, { texts, repeats });
    if (repeats.areIn(text)) found.push({ ...row, chatId: row.chatId, texts });
  }
  return found;
}

function familiesOf(items: readonly Item[]): string[] {
  return [...new Set(items.map(({ family }) => family))];
}

function ofFamily(items: readonly Item[], family: Item["family"]): Item[] {
  return items.filter((item) => item.family === family);
}

type Shown = traces.ConversationRef & { id: number; text: string };

const WITH_CHAT = `JOIN conversations ON conversations.id = conversation_id JOIN sessions ON sessions.id = session_id`;
const PLACE = "conversation_id AS conversationId, chat_id AS chatId";

/** A page at a time, since these are all the steps of some kind. The query's first value is the last id so far. */
async function* rowsOf({ side }: Source, sql: string, ...values: string[]): AsyncGenerator<Shown> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: Shown[] = await side.all(`${sql} ORDER BY 1 LIMIT 200`, after, ...values);
    yield* page;
    after = page.at(-1)?.id;
  }
}

/** Each memory entry that a model is shown is recorded with its author. */
async function recalled(
  person: PersonScan,
  items: readonly Item[],
  repos: Repositories,
): Promise<Exposure[]> {
  const rows = await person.all<Shown>(
    `SELECT DISTINCT ${PLACE}, text FROM step_sources ${WITH_CHAT} WHERE author IN their_accounts`,
  );
  const chatIds = [...new Set(rows.map(({ chatId }) => chatId))];
  return [
    ...rows.map(({ text, ...place }) => ({ ...place, texts: [text] })),
    ...chatIds.map((chatId) => ({ chatId, texts: textsSeenIn(chatId, ofFamily(items, "memory"), repos) })),
  ];
}

/** Entries shown before authors were recorded are recognised by their names. */
async function recalledEarlier(items: readonly Item[], repos: Source): Promise<Exposure[]> {
  const sql = `SELECT step_sources.id, ${PLACE}, iif(name = '', text, '(' || name || ')') AS text
               FROM step_sources ${WITH_CHAT} WHERE step_sources.id > ? AND author IS NULL`;
  const named = await pacedFlatMap(rowsOf(repos, sql), (row) => {
    const names = entriesIn({ stepId: 0, text: row.text }).map(({ name }) => name);
    return [{ ...row, text: names.join("\n") }];
  });
  return repeating(named, ofFamily(items, "memory"), repos);
}

/** The audit log says which turns have read the board or the schedules, and which commands have shown memory too. */
function readByCalls(items: readonly Item[], repos: Source): Promise<Exposure[]> {
  return pacedFlatMap(familiesOf(items), async (family) => {
    const some = ofFamily(items, family);
    const turns = await repos.side.all<{ id: number }>(
      `SELECT DISTINCT turns.id FROM audit JOIN turns ON turns.id = audit.origin_id OR turns.origin_id = audit.origin_id
       WHERE decision = 'allowed' AND instr(needs, ?)`,
      `"scope":"${family}.`,
    );
    return pacedFlatMap(turns, ({ id }): Promise<Exposure[]> => {
      const { chatId, conversationId, work } = repos.turns.get(id);
      if (work.kind === "call")
        return repeating([{ chatId, text: repos.turns.resultOf(id)?.text ?? "" }], some, repos);
      const results = repos.timeline.entries(id).filter(({ role }) => role === "tool" || role === "outcome");
      const rows = family === "memory" ? [] : results.map(({ text }) => ({ chatId, conversationId, text }));
      return repeating(rows, some, repos);
    });
  });
}

/** Finds the items that a capability has told a conversation of, in a line of a turn's opening. */
async function toldAsContext(
  { shared }: DataRules,
  items: readonly Item[],
  repos: Source,
): Promise<Exposure[]> {
  const some = shared ? ofFamily(items, shared.scopePrefix) : [];
  if (!shared?.contextLine || some.length === 0) return [];
  const { has, pattern } = shared.contextLine;
  const sql = `SELECT steps.id, ${PLACE}, entry ->> 'text' AS text FROM steps ${WITH_CHAT}
               WHERE steps.id > ? AND instr(entry, ?)`;
  const told = await pacedFlatMap(rowsOf(repos, sql, has), (row) => [
    { ...row, text: row.text.match(pattern)?.join("\n") ?? "" },
  ]);
  return repeating(told, some, repos);
}

/** What a schedule posts is a line of that chat, which a model is shown as its own. */
function posted(items: readonly Item[], side: SideConnection): Promise<Exposure[]> {
  const sql =
    "SELECT entry ->> 'text' AS text FROM steps WHERE conversation_id = ? AND instr(entry, ' You: ')";
  return pacedFlatMap(new Set(items.flatMap(({ postedIn = [] }) => postedIn)), async (chatId) => {
    const texts = items.filter(({ postedIn }) => postedIn?.includes(chatId)).map(({ text }) => text);
    const repeats = new RepeatFinder(texts);
    const places = await pacedFlatMap(await traces.conversationsIn(side, chatId, 0), async (place) => {
      const steps = await side.all<{ text: string }>(sql, place.conversationId);
      return steps.some(({ text }) => repeats.areIn(text)) ? [place] : [];
    });
    return [{ chatId }, ...places].map((place) => ({ ...place, texts }));
  });
}

function ownLines(
  chatId: number,
  tellsOfThem: (line: string) => boolean,
  side: SideConnection,
): Promise<Rewritten[]> {
  const tables = [
    { table: "messages", sql: "SELECT id, text FROM messages WHERE chat_id = ? AND author IS NULL" },
    { table: "outbox", sql: "SELECT id, text FROM outbox WHERE chat_id = ? AND text != ''" },
    {
      table: "turns",
      sql: "SELECT turns.id, result AS text FROM sessions JOIN turns ON session_id = sessions.id WHERE chat_id = ?",
    },
  ] as const;
  return pacedFlatMap(tables, async ({ table, sql }) => {
    return pacedFlatMap(await side.all<{ id: number; text: string }>(sql, chatId), ({ id, text }) => {
      const rest = text.replace(/^.+$/gm, (line) => (tellsOfThem(line) ? "[erased]" : line));
      return rest === text ? [] : [{ table, id, text: rest }];
    });
  });
}

/** When someone else asked to change an item, the request shows what the item said. */
function shownOnCards(items: readonly Item[], repos: Source): Promise<string[]> {
  return pacedFlatMap(familiesOf(items), async (family) => {
    const requests = await repos.side.all<{ id: string; chatId: number; text: string }>(
      `SELECT id, chat_id AS chatId, request ->> 'detail' AS text FROM waits
       WHERE text IS NOT NULL AND request ->> '$.needs[0].scope' = ?`,
      `${family}.write`,
    );
    return (await repeating(requests, ofFamily(items, family), repos)).map(({ id }) => id);
  });
}
