import { asQuote, type StoredMessage } from "../chats/messages.ts";
import { DAY_MS } from "../clock.ts";
import type { Records } from "../records.ts";
import { sliceWhole } from "../text.ts";
import { overheardLine } from "./briefing.ts";
import type { Entry } from "./transcript.ts";

export const DELETED = "[deleted]";

/** The platform's clock, by which a message was sent, may be ahead of ours. */
const CLOCK_SLACK_MS = DAY_MS;

/**
 * Changes a message in the entries that opened turns, so that later requests no longer carry its old text.
 * Answers, tool results and summaries stay as they are. Call it inside a write, before the message changes.
 */
export function reword(
  { store, attachments }: Records,
  chatId: number,
  message: StoredMessage,
  text: string | null,
  timezone: string,
): void {
  const files = attachments.ofMessage(message.id);
  const isGone = text === null;
  const revised = { ...message, text: text ?? DELETED };
  const overheard = overheardLine(message, files, timezone);
  // A file may outlast its line, when that was reworded for another copy of the message.
  const clue = files.length > 0 ? "" : sliceWhole(message.text, 0, 100);

  const steps = store.all<{ id: number; turnId: number; entry: string }>(
    `SELECT steps.id, turn_id AS turnId, entry FROM sessions
     JOIN conversations ON session_id = sessions.id
     JOIN steps ON conversation_id = conversations.id AND steps.id > summarised_through
     WHERE chat_id = ? AND active_at >= ? AND instr(entry, ?)`,
    chatId,
    message.sentAt - CLOCK_SLACK_MS,
    JSON.stringify(clue).slice(1, -1),
  );
  for (const step of steps) {
    const entry: Entry = JSON.parse(step.entry);
    if (entry.role !== "user") continue;

    let said = swapped(entry.text, overheard, overheardLine(revised, isGone ? [] : files, timezone));
    said = swapped(said, `<quote>\n${asQuote(message)}\n</quote>`, `<quote>\n${asQuote(revised)}\n</quote>`);
    if (step.turnId === message.turnId && message.text) said = swapped(said, message.text, revised.text);
    for (const { name, path } of isGone ? files : []) {
      said = withoutFile(said, `<file name=${JSON.stringify(name)} path="${path}">`);
    }
    if (said !== entry.text)
      store.run("UPDATE steps SET entry = ? WHERE id = ?", JSON.stringify({ ...entry, text: said }), step.id);
  }
}

/** Only whole lines are swapped, since a short message can be part of anything. */
function swapped(text: string, before: string, after: string): string {
  return `${text}\n`.replaceAll(`\n${before}\n`, () => `\n${after}\n`).slice(0, -1);
}

function withoutFile(text: string, opening: string): string {
  const closing = "\n</file>";
  const start = text.indexOf(opening);
  const end = text.indexOf(closing, start);
  return start === -1 || end === -1
    ? text
    : text.slice(0, start) + DELETED + text.slice(end + closing.length);
}
