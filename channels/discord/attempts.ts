import { createHash } from "node:crypto";
import { z } from "zod";
import type { Notes } from "../port.ts";
import { compareIds, type RawMessage, snowflake } from "./payloads.ts";

const NOTE = "attempts";
/** A chat has one send under way at a time, so this is how many chats can be in doubt at once. */
const MAX_ATTEMPTS = 50;

const attemptSchema = z.object({ key: z.string(), digest: z.string(), after: snowflake });
const recordSchema = z.object({ newestId: snowflake, attempts: z.array(attemptSchema) });

/**
 * Discord honours a nonce for a few minutes, and leaves it out of history. To know a message again after
 * longer, Foyer notes a digest of what it is about to send, and the newest id that it had sent before.
 */
export class Attempts {
  #known: z.infer<typeof recordSchema> | undefined;

  constructor(private readonly notes: Notes) {}

  async begin(key: string, content: string): Promise<void> {
    const { newestId, attempts } = this.#record;
    const after = attempts.find((attempt) => attempt.key === key)?.after ?? newestId;
    const others = attempts.filter((attempt) => attempt.key !== key).slice(1 - MAX_ATTEMPTS);
    await this.#save({ newestId, attempts: [...others, { key, digest: digestOf(content), after }] });
  }

  /** The attempt stays, since Foyer can still be killed before the outbox hears of the success. */
  async confirm(messageId: string): Promise<void> {
    if (compareIds(messageId, this.#record.newestId) > 0)
      await this.#save({ ...this.#record, newestId: messageId });
  }

  /** A test for the message that was sent with `key`. Nothing when no such send has been tried. */
  recogniser(key: string): ((message: RawMessage) => boolean) | undefined {
    const attempt = this.#record.attempts.find((each) => each.key === key);
    if (!attempt) return undefined;
    return ({ id, content }) => compareIds(id, attempt.after) > 0 && digestOf(content) === attempt.digest;
  }

  get #record(): z.infer<typeof recordSchema> {
    this.#known ??= recordSchema.parse(JSON.parse(this.notes.get(NOTE) ?? '{"newestId":"0","attempts":[]}'));
    return this.#known;
  }

  /** A full disk does not stop a send, which still has its nonce. */
  #save(record: z.infer<typeof recordSchema>): Promise<void> {
    this.#known = record;
    return this.notes.set(NOTE, JSON.stringify(record)).catch(() => {});
  }
}

/** Discord trims what it is sent. */
function digestOf(content: string): string {
  return createHash("sha256").update(content.trim()).digest("base64url").slice(0, 16);
}
