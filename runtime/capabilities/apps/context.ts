import type { ThreadRef } from "../../core/chats/sessions.ts";
import { type Clock, HOUR_MS } from "../../core/clock.ts";
import type { ContextProvider } from "../../core/turns/instructions.ts";
import type { Turn } from "../../core/turns/turns.ts";

export const MAX_CONTEXT_LENGTH = 8000;

const MAX_KEPT = 500;
const MAX_APPS_IN_TURN = 4;
const LIFETIME_MS = 12 * HOUR_MS;

interface Note extends ThreadRef {
  readonly app: string;
  readonly personId: number;
  readonly text: string;
  readonly at: number;
  /** The turn that has taken it. A turn can be prepared more than once before it begins. */
  turnId?: number;
}

/**
 * The notes that surfaces leave for the next turn of their conversation. A slider sends many a second, so they are kept
 * in memory, and each replaces the app's previous note.
 */
export class SurfaceContext implements ContextProvider {
  private notes: Note[] = [];

  constructor(private readonly clock: Clock) {}

  /** An empty text removes the previous note. */
  set(app: string, personId: number, threadRef: ThreadRef, text: string): void {
    const others = this.fresh().filter((note) => note.app !== app || !isAt(note, threadRef));
    const added = text ? [{ ...threadRef, app, personId, text, at: this.clock.now() }] : [];
    this.notes = [...others, ...added].slice(-MAX_KEPT);
  }

  /** Anyone's note may repeat the words of someone who has been erased. */
  clear(): void {
    this.notes = [];
  }

  async recall(turn: Turn): Promise<string> {
    const isFor = (note: Note): boolean => isAt(note, turn) && note.personId === turn.askerId;
    this.notes = this.fresh().filter((note) => !isFor(note) || (note.turnId ?? turn.id) === turn.id);
    const notes = this.notes.filter(isFor);
    for (const note of notes) note.turnId = turn.id;
    return notes.slice(-MAX_APPS_IN_TURN).map(quoted).join("\n");
  }

  private fresh(): Note[] {
    return this.notes.filter(({ at }) => at > this.clock.now() - LIFETIME_MS);
  }
}

function isAt(note: Note, { chatId, thread }: ThreadRef): boolean {
  return note.chatId === chatId && note.thread === thread;
}

/** On one line, so that nothing in it can pass for the asker's words or for Foyer's. */
function quoted({ app, text }: Note): string {
  return `[The app "${app}" is open beside this conversation. Its code, not the asker, reports: ${JSON.stringify(text)}]`;
}
