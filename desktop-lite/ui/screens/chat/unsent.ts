import { useMe } from "../../app/me.tsx";
import { onLeavingDevice } from "../../app/session.ts";
import { Cell } from "../../kit/cell.ts";
import type { Turn, Where } from "./history.ts";

/** A message as the history can be searched for it. */
export interface Trace {
  readonly text: string;
  /** The last turn before it. */
  readonly after: number;
}

export interface Writing {
  readonly text: string;
  readonly files: readonly File[];
  /** What was picked. Otherwise the conversation's default holds. */
  readonly model?: string;
  readonly agent?: string;
  readonly problem?: string;
  /** It has left the composer, and is on its way. */
  readonly sending?: Trace & { readonly files: readonly File[] };
  /** It is back in the composer, but may have arrived all the same. */
  readonly doubted?: Trace;
}

const kept = new Map<string, Unsent>();
onLeavingDevice(() => kept.clear());

export function useUnsent({ workspace_id, session_id }: Where): Unsent {
  const key = `foyer.chat.unsent ${useMe().address} ${workspace_id} ${session_id}`;
  const unsent = kept.get(key) ?? new Unsent(key);
  kept.set(key, unsent);
  return unsent;
}

export function hasArrived({ text, after }: Trace, turns: readonly Turn[]): boolean {
  return turns.some(({ id, asked }) => id > after && asked?.text === text);
}

/** What someone has written in one conversation. It outlasts the screen, and but for its files a reload too. */
export class Unsent extends Cell<Writing> {
  constructor(private readonly key: string) {
    super({ text: "", files: [], ...JSON.parse(localStorage.getItem(key) ?? "{}") });
  }

  /** A reload in mid-send is a failure like any other, so that is how a send is stored. */
  change(changes: Partial<Writing>): void {
    this.set({ ...this.get(), ...changes });
    const { text, model, agent, doubted } = takenBack(this.get());
    localStorage.removeItem(this.key);
    if (!text && !model && !agent) return;
    try {
      localStorage.setItem(this.key, JSON.stringify({ text, model, agent, doubted }));
    } catch {
      // A text that the browser has no room for is still in the composer.
    }
  }

  /** The composer is free for the next message at once. */
  depart(after: number): Trace {
    const { text, files } = this.get();
    const sending = { text: text.trim(), files, after };
    this.change({ text: "", files: [], problem: undefined, doubted: undefined, sending });
    return sending;
  }

  arrive(message: Trace): void {
    if (this.get().sending === message) this.change({ sending: undefined });
  }

  /** It counts for nothing once the history has shown the message. */
  fail(message: Trace, problem: string): void {
    if (this.get().sending === message) this.change({ ...takenBack(this.get()), problem });
  }

  /** Takes a message out of the composer once it turns out to have arrived. Gives whether it had. */
  settleDoubt(turns: readonly Turn[]): boolean {
    const { doubted, text } = this.get();
    if (!doubted || !hasArrived(doubted, turns)) return false;
    const rest = text.startsWith(doubted.text) ? text.slice(doubted.text.length).trimStart() : text;
    this.change({ text: rest, files: [], problem: undefined, doubted: undefined });
    return true;
  }
}

function takenBack(writing: Writing): Writing {
  const { sending, text, files } = writing;
  if (!sending) return writing;
  return {
    ...writing,
    text: [sending.text, text].filter(Boolean).join("\n\n"),
    files: [...sending.files, ...files],
    sending: undefined,
    doubted: { text: sending.text, after: sending.after },
  };
}
