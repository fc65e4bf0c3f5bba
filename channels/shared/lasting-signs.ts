import { z } from "zod";
import type { Notes } from "../port.ts";
import { parseJson } from "./json.ts";

const MAX_NOTED = 100;

const notedSchema = z.array(z.tuple([z.string(), z.string()])).catch([]);

/** Typing signs that never fade. Each is noted on disk until it has been taken off, so a crash leaves none for good. */
export class LastingSigns {
  /** By message id, what the platform needs to take the sign off. */
  readonly #handles: Map<string, string>;
  /** The messages whose turn is over, or was left by an earlier process. */
  readonly #stale: Set<string>;

  /** `takeOff` rejects only where another try can help. */
  constructor(
    private readonly notes: Notes,
    private readonly noteKey: string,
    private readonly takeOff: (messageId: string, handle: string) => Promise<void>,
  ) {
    this.#handles = new Map(notedSchema.parse(parseJson(notes.get(noteKey) ?? "")));
    this.#stale = new Set(this.#handles.keys());
  }

  /** Whether the message has a sign already. If so, it stays until `hide`. */
  resume(messageId: string): boolean {
    this.#stale.delete(messageId);
    return this.#handles.has(messageId);
  }

  add(messageId: string, handle: string): Promise<void> {
    this.#handles.set(messageId, handle);
    return this.#save();
  }

  forget(messageId: string): Promise<void> {
    this.#handles.delete(messageId);
    return this.#save();
  }

  async hide(messageId: string): Promise<void> {
    if (!this.#handles.has(messageId)) return;
    await this.#remove(messageId);
    await this.removeStale();
  }

  /** Stops at the first failure, and leaves the rest for the next time. It never rejects. */
  async removeStale(): Promise<void> {
    try {
      for (const messageId of this.#stale) await this.#remove(messageId);
    } catch {}
  }

  async #remove(messageId: string): Promise<void> {
    const handle = this.#handles.get(messageId);
    this.#stale.delete(messageId);
    try {
      if (handle) await this.takeOff(messageId, handle);
    } catch (error) {
      this.#stale.add(messageId);
      throw error;
    }
    await this.forget(messageId);
  }

  /** Best effort, since the note matters only after a crash. */
  async #save(): Promise<void> {
    const noted = [...this.#handles].slice(-MAX_NOTED);
    await this.notes.set(this.noteKey, noted.length > 0 ? JSON.stringify(noted) : undefined).catch(() => {});
  }
}
